%% orientation
m = magic(4); r = 1:5; c = r';
a = r([1; 2]); b = c([1 2]); d = r([1 2; 3 4]); e = m([1 2 3]); f = m([1; 2]); g = m(m > 10);
h = r(r > 2); k = c(c > 9); n = r([]); p = m(:)'; q = m(end); s = m(end, end - 1); t = m();
u = 5; v = u([1 1; 1 1]); w = u(false); x = u(true); y = m(2, :, 1, 1); z = r(logical([0 1]));
%% more_dimensions
x = reshape(1:24, 2, 3, 4);
a = x(:, :, 2); b = x(2, :); c = x(1, 2, :); d = x(:, 7); e = c([1 2]); f = x(end, end); g = x(end, 1, end);
x(:, 5) = [0; 0]; x(:, :, 5) = ones(2, 3); x(:, :, [1 2]) = []; x(:, 2, :) = [];
y = []; y(:, :, 1) = eye(2); y(:, :, 2) = ones(2); y(:, :, 3) = 7;
z = []; z(:, :, :) = y; w(1, :, :) = [1 2; 3 4]; v(:, 1, :) = 1:3;
%% text
s = 'pattern'; a = s(1); b = s(end:-1:1); c = s([1 2; 3 4]); d = s(:); e = s(s ~= 't'); f = s';
s(1) = 'P'; s(end + 1) = 's'; t = s; t(2:3) = []; u = ['ab'; 'cd']; g = u(2, :); u(3, :) = 'ef';
v = ''; v(3) = 'c'; w = double(v); n(2, :) = 'xyz'; codes = 1:200; h = codes('a');
%% growth
a = []; a(3) = 1; b = [1; 2]; b(4) = 4; c = 5; c(2, 3) = 1; d(2) = true; e(2, 2) = int8(3);
f = []; g = []; h = []; k = zeros(0, 2);
for i = 1:9
  f(end + 1) = i; g(i, :) = [i -i]; h(:, i) = [i; 2 * i]; k(end + 1, :) = [i 0];
  for j = 1:i, m(i, j) = i * j; end
end
f(12) = 1; g(11, 3) = 1; p = g(:)'; q = m(m > 40); m([2 12]) = [-1 -2];
z = [1 2]; z(2) = 3i; y = z; y(2) = 4;
%% appending
x = []; y = []; c = {}; t = ''; b = true; s = struct('a', 0);
for i = 1:8
  x = [x i]; y = [y; i i]; c = [c {i} 'a']; t = [t 'ab']; b = [b i > 4]; s = [s struct('a', i)];
end
before = x; x = [x 9]; other = [before 10]; before = [before 11]; x(1) = -1;
x = [x [] true]; narrow = [x int8(1)]; y = [y [1:8]']; b = [b 2]; c = [c []];
%% deleting
x = 1:6; x([1 3]) = []; x(x == 5) = []; y = magic(4); y(2, :) = []; y(:, [1 end]) = [];
z = magic(3); z(:, :) = []; c = {1, 2, 3}; c(2) = []; c{1} = []; w = 1:3; w([]) = []; v = 7; v(1) = [];
s = struct('a', {1, 2, 3}); s(2) = []; t = s; t(1) = [];
r.x = 1:4; r.x(2) = []; r.c = {1:3}; r.c{1}(end) = [];
%% cells
c = cell(2, 2); c{1} = 'a'; c{2, 2} = 1:3; c{3, 1} = {1}; d = c(2, :); e = c{2, 2}(2); c{2, 2}(5) = 9;
f = {}; f{end + 1} = 1; f{end + 1} = 'b'; f(4) = {4}; g = [f{[1 4]}]; h = {f{:}}; n = numel({f{1:2}, 3});
k{2}{3} = 1; m = []; m{2} = 1; p = f'; f(1:2) = {0}; q = {1, 'a'; [], {2}}; r = q{2, 2}{1};
%% structs
s.a = 1; s.b.c = 2; s.b.d(3) = 4; s.e{2}.f = 'x'; name = 'g'; s.(name) = 5; v = s.(name) + s.b.d(end);
t(3).x = 1; t(2).y = 'a'; t(end + 1) = t(2); u = t(2); w = t([1 3]); n = size(t);
m(2, 2).a.b(2).c = 1; e = struct('a', {}); e(end + 1).a = 1; e(end + 1) = struct('a', 2);
r = []; r(2).k = 1; one.a = 1; one(1).b = 2; two = one; two(2).a = 3;
p = struct('a', 1, 'b', 2); p(2) = struct('b', 3, 'a', 4);
%% comma_lists
s = struct('a', {1, 2, 3}); row = [s.a]; c = {s.a}; col = vertcat(s(2:3).a);
[s.b] = deal(0); [s(1:2).a] = deal(7, 8); [s.c] = c{:}; [x, y] = c{1:2}; [p, q, r] = s.a;
d = cell(1, 3); [d{:}] = deal('a', 'b', 'c'); [e{1:2}] = size(ones(2, 3)); [t.u{2:3}] = deal(1, 2);
[n(1:2).f] = deal(1, 2); none = {}; z = [none{:}]; w = max(c{1:2}); [v(1), v(2)] = deal(3, 4);
%% concatenation
a = [true 2]; b = ['a' 66]; c = [int8(100) 200.5]; d = [single(1) 2]; e = [uint8(1) int16(-300)];
f = [[] true]; g = [zeros(1, 0) 1]; h = [zeros(0, 3); 1 2 3]; k = [zeros(1, 0) zeros(1, 0)];
m = [{1} 2 'ab' []]; n = [{1}; {2}]; p = [1 2; 3 4]; q = [p p; 1:4]; r = cat(3, p, p); s = cat(1);
t = [struct('a', 1), struct('a', 2)]; u = ['ab'; 'cd']; v = [1 2i]; w = [{} 1]; x = cat(3, [], p);
y = [zeros(3, 0) ones(3, 1)]; z = ['' 'a' []];
%% zero
% error: index 0 is not a positive whole number
x = 1:3; i = 0; y = x(i);
%% negative
% error: index -1 is not
x = 1:3; i = -1; x(i) = 2;
%% fraction
% error: index 1.5 is not
x = {1, 2}; y = x{1.5};
%% past_the_end
% error: line 2
x = ones(2, 3); y = x(1, 4);
%% mask_too_long
% error: line 2
x = 1:2; y = x([false false true]);
%% absurd_growth
% error: does not fit in memory
x = 1; x(1e12) = 1;
%% linear_growth_of_a_matrix
% error: needs more subscripts
x = ones(2); x(7) = 1;
%% unequal_sides
% error: line 2
x = ones(2, 3); x(1, :) = [1 2];
%% unequal_rows
% error: line 2
x = [1 2; 3];
%% absent_field
% error: no field b
s.a = 1; y = s.b;
%% field_of_several
% error: Say which
s = struct('a', {1, 2}); s.a = 3;
%% braces_on_numbers
% error: braces
x = 1:3; y = x{1};
%% deleting_one_element_of_a_matrix
% error: only one subscript
x = ones(3); x(2, 2) = [];
%% lists_by_a_variable
c = {1, 2, 3}; i = [1 3]; a = [c{i}]; b = max(c{i}); s = struct('v', c); d = [s(i).v]; e = horzcat(s.v); mask = [true false true];
[c{i}] = deal(7, 8); f = {c{mask}}; [s(mask).v] = deal(0); g = cat(1, s.v); h = numel([s([]).v]);
%% lists_of_unknowns
r = spread_of({1, 2, 3}, [1 3], struct('v', {4, 5}));
%% spread_of
function r = spread_of(c, i, s)
r = {[c{i}], [s.v], vertcat(s.v), cat(2, c{i}), sprintf('%d', s.v)};
%% empty_cell_as_struct
options = {}; options.depth = 2;
