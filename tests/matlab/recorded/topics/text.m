%% sprintf_recycling
a = sprintf('%d and %d; ', [1 2; 3 4]);
b = sprintf('%s=%g ', 'x', 1.5, 'yy', 1e-7);
c = sprintf('%d, %d, %d', 1, 2);
d = sprintf('a%sb');
e = sprintf('%s|%s|', '', 'a');
f = sprintf('%d|', []);
g = sprintf('%d', 'abc');
h = sprintf('%s', [72 105]);
k = sprintf('%c-', 'abc');
m = sprintf('%s', ['ab'; 'cd']);
n = sprintf('no conversion\n', 1, 2);
%% sprintf_conversions
a = sprintf('%5.2f|%-8.3e|%+g|%05d|%x|%X|%o', pi, 1234.5, 2, 42, 255, 255, 8);
b = sprintf('%*d|%.*f|%*.*f', 5, 1, 2, pi, 8, 3, pi);
c = sprintf('%d %f %5.1f %g', Inf, -Inf, NaN, NaN);
d = sprintf('%10s|%-10s|%.2s', 'right', 'left', 'cut');
e = sprintf('100%% \t\\ \x41\101');
f = sprintf('%d %d %ld %u', true, int8(-5), 1e10, uint16(7));
g = sprintf('%g %g %g', 1e5, 1e6, 0.00001234); h = sprintf('%#o %#x', 8, 255);
%% sprintf_cell
% error: cell
sprintf('%s', {'a'})
%% num2str
a = num2str(3); b = num2str(-pi); c = num2str(123456.789); d = num2str(0.000012345678);
e = num2str([1 2 30]); f = num2str([1; 20; 300]); g = num2str(pi, 8); h = num2str(pi, '%10.2f');
k = num2str([]); m = num2str('text'); n = num2str(true); p = num2str(NaN); q = num2str(-Inf);
r = num2str([1 2; 3 4], '%d,'); s = num2str(1 + 2i); t = num2str(uint8(200)); u = num2str(1e10);
v = int2str(2.5); w = int2str([-2.5 10.2]); x = num2str([1.5; 22.25]); y = num2str([1 -2]);
%% mat2str
a = mat2str([1 2.5; -3 NaN]); b = mat2str([true false]); c = mat2str(pi, 4); d = mat2str([]);
e = mat2str(int8([1 2]), 'class');
%% characters
a = char('one', 'three', ''); b = char({'a', 'bb'; 'ccc', ''}); c = char([72 105]);
d = strvcat('a', '', 'bcd'); e = cellstr(a); f = cellstr(''); g = char(a, 'x'); h = blanks(3);
k = upper({'ab', 'Cd'}); m = lower(['AB'; 'CD']); n = strtrim([' a  '; '  b ']);
p = deblank({' a ', 'b'}); q = strtrim(sprintf('\t a b\n')); r = isspace('a b'); s = isletter('a1');
t = upper(5); u = isstrprop('a1', 'digit');
%% strcat
a = strcat('a ', 'b'); b = strcat({'a ', 'c'}, 'b'); c = strcat('x', ['a'; 'b'], '.m');
d = strcat('n', {' '}, {'a'; 'b'}); e = strcat('', 'a'); f = strcat('class', num2str([1; 2]));
g = strcat({[]}, 'a');
%% comparing
a = strcmp('a', 'a'); b = strcmp('a', 'a '); c = strcmp({'a', 'b'; 'a', 1}, 'a'); d = strcmp(1, 1);
e = strcmp({'a', 'b'}, {'a', 'c'}); f = strcmpi('AB', {'ab'}); g = strncmp('abc', 'abd', 2);
h = strncmp('a', 'abc', 2); k = strncmpi({'ABc', 'b'}, 'abd', 2); m = strcmp(['a'; 'b'], ['a'; 'b']);
n = strcmp({'a'; 'b'}, ['a'; 'c']); p = strcmp('', ''); q = strcmp([], ''); r = strcmp({}, 'a');
%% searching
a = strfind('abababa', 'aba'); b = strfind({'ab', 'bab'}, 'b'); c = findstr('b', 'abcb');
d = strmatch('ap', char('apple', 'pear', 'ap')); e = strmatch('ap', {'apple', 'ap'}, 'exact');
f = strrep('a.b.c', '.', '--'); g = strrep({'aa', 'ba'}, 'a', ''); h = strrep('aaa', 'aa', 'b');
k = startsWith({'abc', 'b'}, 'ab'); m = endsWith('x.mat', '.mat');
%% splitting
[a, b] = strtok('  one two'); [c, d] = strtok({'a,b', 'c;d'}, ',;');
e = strsplit('a b  c'); [f, g] = strsplit('a,b;c', {',', ';'}); h = strjoin({'a', 'b'}, ', ');
k = numel(strsplit('a,,b', ',', 'CollapseDelimiters', false)); m = strjoin({'a', 'b'});
%% regexp
[a, b] = regexp('ab12cd345', '\d+'); c = regexp('ab12cd345', '\d+', 'match');
d = regexp('x=1, y=22', '(\w)=(\d+)', 'tokens'); e = regexp('a_b_c', '_', 'split');
f = regexp('x=1', '(?<name>\w)=(?<value>\d)', 'names'); g = regexp('ab12', '\d', 'match', 'once');
[h, k] = regexp('img_07.png', '(\d+)\.(\w+)$', 'tokens', 'match', 'once'); h = h(:);
m = regexpi({'Ab', 'ca'}, 'a'); n = regexp('one two', '\<t', 'start'); p = regexp('ab', '(a)(b)', 'tokenExtents');
q = regexprep('a1b22', '(\d+)', '<$1>'); r = regexprep({'Aa', 'b'}, 'a', 'x', 'ignorecase');
s = regexprep('aaa', 'a', 'b', 'once'); t = regexprep('a b', {'a', '\s'}, {'c', '\n'});
u = regexp('a-b]c', '[-\]]');
%% numbers_from_text
a = str2double(' 1.5e3 '); b = str2double({'1', 'x'; '-Inf', '1,000'}); c = str2double('1 2');
d = str2double('1+2i'); e = str2double(''); f = str2double('.5');
g = dec2bin([5 2]); h = dec2bin(5, 6); k = bin2dec(['101'; '010']);
%% sscanf
a = sscanf('1 2.5 -3e2', '%f'); b = sscanf('1,2,3', '%d,'); [c, d] = sscanf('1 2 3 4 5', '%d', [2 Inf]);
e = sscanf('img12.png', 'img%d.png'); f = sscanf('one two', '%s'); g = sscanf('a 12', '%s %d');
h = sscanf('12 x 3', '%d'); k = sscanf('123456', '%2d'); n = sscanf('1 2 3', '%d', 2);
p = sscanf('a=1 b=2', '%*c=%d '); q = sscanf('ab,c', '%[^,]'); r = sscanf('0x1A 010', '%i');
%% printing
% prints
fprintf('%d of %d\n', 1, 3); fprintf(1, '%5.1f%%\n', 12.34); disp('text'); disp(['ab'; 'cd']);
%% errors
try, error('pkg:bad', 'value %d', 3); catch e, a = e.message; b = e.identifier; end
try, try, error('inner %s', 'x'); catch e, rethrow(e); end, catch e, c = e.message; end
f = lasterr;
try, assert(1 == 2, 'sizes %d', 4); catch e, g = e.message; end
try, error(struct('message', 'm', 'identifier', 'c:d')); catch e, h = e.identifier; end
clear e
%% error_stops
% error: 3 is too many
error('%d is too many', 3);
%% dates
a = datenum(2020, 2, 29); b = datestr(737850.75); c = datestr(737850); d = datestr(737850.75, 30);
e = datestr([2021 3 4 5 6 7], 'yyyy_mm_dd HH:MM'); f = etime([2021 1 1 0 0 1.5], [2020 12 31 23 59 0]);
g = datenum('29-Feb-2020'); h = size(clock); t = tic; k = toc(t) >= 0; clear t
