%% cells
a = cell(2); b = cell(1, 3); c = cell([2 0]); d = [iscell(a) iscell(1) iscellstr({'a', 'b'}) iscellstr({'a', 1}) iscellstr({})];
a{1}(2) = 1; [p, q] = deal([1 2]); p(1) = 0; [r, s] = deal(1, 'b'); t = deal(3);
%% blocks
m = magic(4); c = mat2cell(m, [1 3], [2 2]); back = cell2mat(c); rows = mat2cell(m, [2 0 2]); text = cell2mat({'ab', 'c'; 'de', 'f'});
a = num2cell([1 2; 3 4]); b = num2cell(m, 1); d = num2cell(m, 2); e = num2cell('ab'); f = num2cell(uint8([1 2])); g = num2cell({1, 'a'});
h = cell2mat({}); n = cell2mat({true; false}); p = cell2mat({struct('a', 1), struct('a', 2)});
q = mat2cell(reshape(1:8, 2, 2, 2), [1 1], 2, [1 1]); r = cell2mat(q); s = num2cell(p); t = num2cell([]); u = cell2mat({[1; 2], [3; 4]});
%% structs
a = struct(); b = struct('x', 1, 'y', 'a'); c = struct('x', {1, 2}, 'y', 0); d = struct('x', {{1, 2}}); e = struct('x', {}); f = struct([]);
names = fieldnames(c); none = fieldnames(a); has = [isfield(b, 'x') isfield(b, 'z') isfield(1, 'x') isfield(c, {'y', 'q'})];
g = rmfield(c, 'x'); h = rmfield(b, {'x', 'y'}); is = [isstruct(a) isstruct(c) isstruct({})]; [k, order] = orderfields(struct('b', 1, 'c', 2, 'a', 3));
m = orderfields(b, {'y', 'x'}); n = orderfields(b, [2 1]); f(1).z = 1;
shared = struct('x', {1, 2}, 'y', [1 2]); shared(1).y(1) = 9;
%% get_and_set
s.a.b = 1:3; x = getfield(s, 'a', 'b', {2}); t = setfield(s, 'a', 'b', {2}, 0); u = setfield(s, 'c', 'new'); y = getfield(u, 'c');
v = setfield([], 'a', 1); w = getfield(struct('a', {1, 2}), {2}, 'a');
%% cells_and_structs
s = struct('a', {1, 2, 3}, 'b', 'x'); c = struct2cell(s); d = struct2cell(s(1)); e = struct2cell(s');
t = cell2struct(d, {'p', 'q'}, 1); u = cell2struct({1, 2; 3, 4; 5, 6}, {'p', 'q'}, 2); v = cell2struct(c, {'p'; 'q'}, 1);
%% cellfun
c = {1:3, []; 'ab', 4}; a = cellfun(@numel, c); b = cellfun(@isempty, c); d = cellfun('length', c); e = cellfun('isempty', c);
f = cellfun(@(x) [x x], c, 'UniformOutput', false); [g, h] = cellfun(@max, {[1 5 2], [7 3]}); k = cellfun(@(x, y) x + y, {1, 2}, {3, 4});
m = cellfun('size', c, 2); n = cellfun('isclass', c, 'char'); p = cellfun('prodofsize', c); q = cellfun(@(x) x(1), {'ab', 'cd'});
r = cellfun(@numel, {}); s = cellfun(@(x) x, cell(0, 2), 'UniformOutput', 0); t = cellfun(@(x) struct('v', x), {1, 2}); u = cellfun(@uint8, {1, 2});
[v, w] = cellfun(@size, c, 'UniformOutput', false);
%% arrayfun
a = arrayfun(@(x) x ^ 2, [1 2; 3 4]); b = arrayfun(@(n) 1:n, 1:3, 'UniformOutput', false); c = arrayfun(@(s) s.v, struct('v', {4, 5}));
d = arrayfun(@(x, y) x > y, 1:3, [3 2 1]); e = arrayfun(@(k) k{1}, {1, 2}); f = arrayfun(@(k) k, 'ab');
s.a = 1:3; s.b = 5; g = structfun(@sum, s); h = structfun(@(x) -x, s, 'UniformOutput', false);
%% without_outputs
% prints
cellfun(@(x) fprintf('%d,', x), {1, 2}); arrayfun(@disp, 'ab'); feval(@disp, 'c');
%% bsxfun
a = bsxfun(@minus, magic(3), [1 2 3]); b = bsxfun(@(x, y) x .* y + 1, [1; 2], [1 2 3]); c = bsxfun(@eq, [1; 2], [1 2]);
d = bsxfun(@max, [1; 5], [2 3]); e = bsxfun(@hypot, ones(2, 1, 2), [1 2]); f = bsxfun(@(x, y) x + y, [1 2], [1 2; 3 4]);
%% feval
a = feval(@sin, 0); [b, c] = feval('size', ones(2, 3)); d = feval('halved', 4); e = func2str(@halved); f = func2str(@sin);
%% halved
function y = halved(x, unused)
narginchk(1, 1);
y = x / 2;
%% argument_counts
a = isempty(nargchk(1, 2, 2)); b = isempty(nargchk(1, 2, 3)); error(nargchk(0, 1, 1));
%% too_many_arguments
% error: Too many input
halved(1, 2);
%% results_that_are_not_scalars
% error: UniformOutput
x = cellfun(@(x) [x x], {1, 2});
%% deal_with_too_few
% error: 2 inputs for 3 outputs
[a, b, c] = deal(1, 2);
%% blocks_that_do_not_add_up
% error: add up to 3
c = mat2cell(ones(3), [1 1], 3);
%% removing_an_absent_field
% error: no field b
s = rmfield(struct('a', 1), 'b');
