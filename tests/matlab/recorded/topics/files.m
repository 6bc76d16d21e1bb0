% ignore: ans
%% put
function put(name, text)
f = fopen(name, 'w'); fprintf(f, text); fclose(f);
%% save_and_load
a = magic(3); c = {1, 'two'; int8([3 4]), {}}; s.x = true; s.y(2).z = single(1.5);
t = ['ab '; 'c  ']; e = zeros(0, 3); n = ones(2, 1, 2); z = 1 + 2i;
save -v7 all.mat
clear
load all.mat
r = load('all.mat', 'a', 'n*');
%% save_struct
s.p = 1; s.q = 'two'; save('-v7', 'parts.mat', '-struct', 's'); r = load('parts.mat');
%% text_files
put('2 sets.txt', '%% remark\n1, 2,3\n\n4\t5 6e1 %% more\r\n');
a = load('2 sets.txt');
x = [1.5 2; 3 4]; save('x.dat', 'x', '-ascii'); clear x
load x.dat
%% delimited
put('a.csv', 'x,y,z\n1,2,3\n4,,6\n7,8\n');
a = csvread('a.csv', 1, 0); b = dlmread('a.csv', ',', 1, 1); c = dlmread('a.csv', ',', [1 0 2 1]);
dlmwrite('b.txt', [1 2.5; 3 4], ';'); dlmwrite('b.txt', [pi 5], '-append', 'delimiter', ';', 'precision', 3);
d = fileread('b.txt'); e = dlmread('b.txt'); csvwrite('c.csv', [1 2]); f = fileread('c.csv');
%% importdata
put('a.txt', '1 2\n3 4\n'); a = importdata('a.txt');
put('b.csv', 'x,y\n1,2\n3,4\n'); b = importdata('b.csv'); d = b.colheaders; b = b.data;
put('c.txt', 'one\ntwo\n'); c = importdata('c.txt');
%% lines
put('a.txt', 'one\n2 3 4\nlast');
f = fopen('a.txt'); a = fgetl(f); b = fscanf(f, '%d', 2); c = fgets(f); d = feof(f) + 0; e = fgetl(f);
g = feof(f) + 0; h = fgetl(f); frewind(f); k = fscanf(f, '%c'); m = fclose(f); clear f
n = fopen('absent.txt');
%% binary
f = fopen('a.bin', 'w', 'ieee-be'); a = fwrite(f, [1 300 70000], 'int16'); fwrite(f, pi, 'double'); fclose(f);
f = fopen('a.bin', 'r', 'b'); b = fread(f, 3, 'int16'); c = ftell(f); d = fread(f, 1, 'double');
fseek(f, 0, 'bof'); e = fread(f, [2 3], '*uint8'); g = fread(f); fclose(f); clear f
%% columns
put('a.csv', 'name,x,n\nfig,1.5,2\npear tree,,4\n');
f = fopen('a.csv'); a = textscan(f, '%s %f %d', 'Delimiter', ',', 'HeaderLines', 1); fclose(f); clear f
put('b.txt', 'a 1\nb  2\n'); [b, c] = textread('b.txt', '%s %f');
d = textscan('1 2 3 4', '%f %*f'); e = strread('x y', '%s');
%% folders
mkdir('d'); put('d/b.txt', 'bb'); put('d/a.txt', 'a'); put('d/c.dat', '');
list = dir('d'); a = {list.name}; b = [list.isdir]; list = dir('d/*.txt'); c = [list.bytes];
copyfile('d/a.txt', 'e.txt'); movefile('e.txt', 'd/f.txt'); delete('d/b*');
list = dir('d/*.txt'); d = {list.name}; e = size(dir('d/*.none')); clear list
f = isfolder('d'); g = isfile('d'); h = rmdir('d');
[k, m, n] = fileparts('some/folder/a.b.txt');
p = strrep(fullfile('a/', '', 'b', {'c', 'd'}), filesep, '/');
