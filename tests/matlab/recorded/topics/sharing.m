%% through_containers
a = [1 2 3]; c = {a, a}; c{1}(1) = 9; s = struct('u', a, 'v', a); s.u(2) = 9; [p, q] = deal(s); p.v(3) = 9;
r = repmat({a}, 1, 2); r{1}(1) = 8; t = repmat(s, 1, 2); t(1).u(1) = 7; k = cell(1, 2); k(:) = {a}; k{2}(2) = 6;
m = c([2 2]); m{1}(3) = 5; n = [c c]; n{1}(2) = 4; u(1:2) = s; u(2).v(1) = 3; w = fliplr(c); w{1}(1) = 2;
[e(1:2).f] = deal(a); e(1).f(1) = 1.5; g = cellfun(@(x) a, {1, 2}, 'UniformOutput', false); g{1}(1) = 0;
%% through_loops
c = {[1 2], [3 4]}; for v = c, v{1}(1) = 0; end
M = [1 2; 3 4]; for column = M, column(1) = 0; end
s = struct('a', {[1 2], [3 4]}); for one = s, one.a(1) = 0; end
x = [0 0]; best = x; for i = 1:3, x(1) = i; if i == 2, best = x; end, end
y = [0 0]; k = 0; while k < 3, k = k + 1; previous = y; y(2) = k; end
z = 1:3; kept = {}; for i = 1:3, kept = [kept {z}]; z(i) = 0; end
for i = 1:2, t = s(i); t.a(2) = -1; row = M(i, :); M(i, 1) = 0; rows(i, :) = row; end
%% after_appending
x = []; for i = 1:6, x = [x i]; end
y = x; x = [x 7]; y = [y 8]; x(1) = 0; c = {x}; x = [x 9]; x(2) = 0; s.v = y; y = [y 1]; y(3) = 0;
f = @() y; y = [y 2]; y(4) = 0; captured = f();
k = {[1 2], [3 4]}; m = k; k = [k {5}]; k{1}(1) = 0; z = y; z(end + 1) = 1; y(end + 1) = 2;
[p, q] = both_lengths(); p(1) = -1; n = with_cell(m); n{2}(1) = -2;
%% both_lengths
function [short, long] = both_lengths()
long = [];
for i = 1:6, short = long; long = [long i]; end
%% with_cell
function c = with_cell(c)
c = [c {0}];
%% after_deleting
c = {[1 2], [3 4], 5}; d = c; d(3) = []; d{1}(1) = 0; x = 1:3; y = x; y([]) = []; y(1) = 0;
e = without_last(c); e{1}(2) = 0;
%% without_last
function c = without_last(c)
c(end) = [];
%% fields_of_known_structs
a = zeros(2); s.m = a; a(1) = 1; t = s; s.m(2) = 2; u.s = s; s.m(3) = 3; v = u.s; v.m(4) = 4; w = u; w.s.m = 0;
b = s.m'; s.m(1) = 5; d = s.m(:); s.m(2) = 6; e = {s}; s.extra = 1; f = @() s; s.extra = 2; g = f();
%% arguments_of_handles
x = 1:3; f = @poked; y = f(x); z = cellfun(f, {x}, 'UniformOutput', false); c = {x}; w = poked(c{1}); s.v = x; v = feval(f, s.v);
r = poked_list(x, c); [a, b] = poked_twice(x, x);
%% poked
function x = poked(x)
x(2) = -1;
%% poked_list
function r = poked_list(varargin)
varargin{1}(1) = 0; varargin{2}{1}(1) = 0; r = varargin;
%% poked_twice
function [a, b] = poked_twice(a, b)
a(1) = 0; c = b; c(3) = 0;
%% globals
global G
G = [1 2 3]; before = G; G(1) = 0; z = read_global(); z(3) = 0; after = G;
clear global
%% read_global
function y = read_global()
global G
y = G;
%% evaluation_order
x = [1 2 3]; [x(1), x(2)] = deal(x(2), x(1)); i = 1; c = {}; [c{i}, i] = deal('a', 2);
s.a = [1 2]; s.b = [3 4]; [s.a, s.b] = deal(s.b, s.a); M = magic(3); M(:, [1 2]) = M(:, [2 1]); M(1, :) = M(:, 1)'; N = magic(3); N(:, :) = N';
y = 1:4; y = [y y(end:-1:1) y]; z = [1; 2]; z = [z; z; sum(z)];
%% global_as_argument
global G
G = [1 2]; a = before_poking(G); G = [1 2]; h = @before_poking; b = h(G); G = [1 2]; c = feval(h, G);
G = [1 2]; G(1) = lengthen_global();
%% before_poking
function y = before_poking(x)
global G
G(1) = 0; y = x;
%% lengthen_global
function y = lengthen_global()
global G
G = [G 7]; y = 5;
%% handles_keep_arguments
x = [1 2]; s = handles_of(x); h = @(v) @() v; g = h(x); x(1) = 9; y = [s.f() s.g() g()];
%% handles_of
function s = handles_of(x)
y = x;
s.f = @() x; s.g = @() y;
%% outputs_that_are_arguments
x = magic(4); [x(1:2, :), x(3:4, :)] = swapped(x(1:2, :), x(3:4, :)); y = [1 2]; [y(1), z] = swapped(y, 7);
s.a = [1 2]; t = s.a; s = field_a(s); s(1) = 5;
%% swapped
function [b, a] = swapped(a, b)
%% field_a
function a = field_a(s)
a = s.a;
