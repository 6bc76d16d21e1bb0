%% statements
x = [1 2 3];
for i = 1:2, eval(sprintf('v%d = x(%d) * 2;', i, i)); end
eval('x(2) = twice(v2); rank = 4;');
y = eval('x + rank');
[m, k] = eval('max(x)');
%% in_a_function
y = through_eval(3);
%% second_text
eval('x = [1 2]; y = x(3);', 'y = -1;');
%% global_variable
global g
g = 1; eval('g = g + 1;'); x = read_global;
clear global
%% printed
t = evalc('fprintf(''%d'', 12); x = 3;');
%% numbers_from_text
a = str2num('12'); b = str2num('1:3; 4 5 pi'); c = str2num(['1 2'; '3 4']);
[d, ok] = str2num('no number'); e = str2num('');
%% handles_from_text
f = str2func('@(x, y) twice(x) + y'); g = str2func('twice'); h = str2func('max');
a = f(1, 2); b = g(4); [c, d] = h([1 5 2]);
%% clearing
a1 = 1; a2 = 2; b = 3; c = 4; d = 5; e1 = 6;
clear a*
name = 'b'; clear(name)
clear -regexp ^e
left = who;
clearvars -except left c
there = [exist('c', 'var'), exist('d', 'var')];
%% names
a = [isvarname('a_1'), isvarname('1a'), isvarname('for'), isvarname(''), iskeyword('end')];
%% twice
function y = twice(x)
y = 2 * x;
%% through_eval
function y = through_eval(x)
eval('z = inner(x) + nargin;');
y = z;
function y = inner(x)
y = 10 * x;
%% read_global
function y = read_global
global g
y = g;
