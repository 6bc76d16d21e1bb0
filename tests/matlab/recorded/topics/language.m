%% precedence
a = -2 ^ 2; b = 2 ^ -1; c = 2 ^ 3 ^ 2; d = -[1 2]'; e = 1:2 + 3; f = ~1 == 0; g = 1 < 2 < 2; h = 3 > 2 > 1; k = 1 | 0 & 0;
m = 8 / 2 * 4; n = 8 / 2 / 2; p = 2 * 3 ^ 2'; q = 1 - 2 - 3; r = ~0 + 1; s = 1:3 == 1:3; t = -1:1; u = 2 ^ -2 ^ 2; v = (1:3)' * 2;
w = true || false && false; x = 1 == 1 & 2 > 3 | 1; y = - - 1; z = 6 \ 12 * 2;
%% precedence_of_unknowns
r = precedence_of(2, 3, 1);
%% precedence_of
function r = precedence_of(a, b, c)
r = {-a ^ a, a ^ b ^ a, a < b < a, ~c == 0, c:a + b, a - b - c, a / b * c, c | 0 & 0, -a', a ^ -c, b > a == c};
%% spaces_in_brackets
x = 5; a = [1 -2]; b = [1 - 2]; c = [x -1]; d = [x' x']; e = [x (1)]; f = [x(1) -x(1)]; g = {x 'a' [1 2]'}; h = [1, ...
  2
  3, 4];
k = ['it''s' ' ' '%']; m = [1 -2 + 3]; n = [x ~x]; p = [1e3 .5 1.e1]; q = [1;2;]; r = 2.^[1 2]; s = [x ~= 1 2];
%% branches
r = {};
for v = {[], 0, 2, [1 1], [1 0], 'a', '', true, -0.5}
  if v{1}, r{end + 1} = 'yes'; elseif isempty(v{1}), r{end + 1} = 'empty'; else, r{end + 1} = 'no'; end
end
x = [1 2 3]; a = 0; b = 0; c = 0; d = 0;
if x > 0, a = 1; end
if x ~= 2, b = 1; end
if ~(x == 2), c = 1; end
if x > 2 | x < 3, d = 1; end
%% short_circuits
x = []; a = ~isempty(x) && x(1) > 0; b = isempty(x) || x(1) > 0; c = 2 && 3; d = 0 || 0; e = 5 || error('no');
%% switches
r = {};
for v = {1, 2, 3, 'a', 'bc', 'B', 7, true}
  switch v{1}
    case 1, r{end + 1} = 'one';
    case {2, 3}, r{end + 1} = 'few';
    case {'a', 'bc'}, r{end + 1} = 'text';
    otherwise, r{end + 1} = 'other';
  end
end
%% for_loops
a = []; for i = 10:-3:1, a(end + 1) = i; end
b = {}; for column = [1 2; 3 4], b{end + 1} = column; end
c = 0; for j = (1:3)', c = c + 1; end
d = []; for t = 0:0.25:1, d = [d t]; end
e = 0; n = 3; for k = 1:n, n = 10; k = k * 2; e = e + k; end
x = 1:3; f = []; for v = x, x(3) = 0; f(end + 1) = v; end
g = ''; for letter = 'abc', g = [letter g]; end
h = 0; for s = struct('a', {1, 2}), h = h + s.a; end
for last = 1:10, if last == 4, break; end, end
%% while_loops
n = 0; odd = [];
while true
  n = n + 1;
  if mod(n, 2) == 0, continue; end
  if n > 7, break; end
  odd(end + 1) = n;
end
x = [3 2]; while x, x = x - 1; end
pairs = 0; for i = 1:3, for j = 1:3, if j > i, break; end, pairs = pairs + 1; end, end
%% changing_class_in_a_loop
x = 1; sizes = [];
for i = 1:3, sizes(i) = numel(x * 2); x = [x; i]; end
y = 0; for i = 1:3, y = y + [1 2]; end
z = 4; for i = 1:2, z = sqrt(z) - 3; end
k = 1; v = 1:5; for i = 1:2, w = v(k); k = [k 2]; end
%% copies
a = [1 2 3]; b = a; b(1) = 0; c = a; a(2) = 0;
s.v = a; t = s; t.v(3) = 0; a(1) = 7; d = s.v; d(1) = 8; e = s.v; s.v(2) = 9;
k = {a, s}; m = k; m{1}(1) = -1; m{2}.v(1) = -2; n = k{1}; n(2) = -3; p = k(1); p{1}(3) = -4;
M = magic(3); row = M(1, :); row(1) = 0; T = M'; T(2) = 0; col = M(:, 2); M(1, 2) = 0; flat = M(:); flat(1) = 0;
R = reshape(M, 1, 9); R(9) = 0; U = +M; U(3) = 0; B = [M]; B(4) = 5; D = double(M); D(5) = 0;
%% copies_in_loops
x = zeros(1, 3); history = {}; s = struct('x', {});
for i = 1:3
  old = x; x(i) = i; history{i} = x; s(i).x = x; change(i) = sum(x - old);
end
y = 1:4; y(2:4) = y(1:3); z = 1:4; z(end:-1:1) = z; q = [2 3 1]; q(q) = q; c = {1}; c{2} = c; r.a = 1; r.b = r;
%% copies_in_calls
a = [1 2 3]; b = zeroed(a); c = same(a); c(2) = 0; s.v = a; t = zeroed_field(s); [p, q] = twice(a); p(1) = 5;
f = @() a; d = f(); d(1) = 9; e = f(); g = first_field(s); g(3) = 0;
x = []; for i = 1:5, x = [x i]; end
y = extended(x); y(1) = 0; z = extended(x); x(2) = 0; h = same(a); a(3) = -1;
%% zeroed
function x = zeroed(x)
x(1) = 0;
%% zeroed_field
function s = zeroed_field(s)
s.v(1) = 0;
%% same
function y = same(x)
y = x;
%% twice
function [a, b] = twice(x)
a = x + 0; b = a;
%% first_field
function v = first_field(s)
v = s.v;
%% extended
function x = extended(x)
x = [x 6];
%% argument_counts
a = counts(); b = counts(1); [c, d] = counts(1, [], 3); [~, e] = counts(1, 2, 3, 4); list = {1, 2}; f = counts(list{:}, 3);
counts(1); g = ans; h = counts;
%% counts
function [n, rest] = counts(a, b, varargin)
n = [nargin nargout];
if nargout > 1, rest = varargin; end
%% variable_outputs
[a, b, c] = numbered(); d = numbered(); [e, f] = passed_on(@size, ones(2, 3)); g = passed_on(@numel, 1:4); [h{1:2}] = numbered();
%% numbered
function varargout = numbered()
for i = 1:nargout, varargout{i} = i; end
%% passed_on
function varargout = passed_on(f, varargin)
[varargout{1:nargout}] = f(varargin{:});
%% defaults_and_returns
a = scaled(2); b = scaled(2, 3); c = scaled(-1); d = scaled(2, []); e = factorial_of(5);
%% scaled
function y = scaled(x, factor)
if nargin < 2 || isempty(factor), factor = 10; end
y = 0;
if x < 0, return; end
y = product(x, factor);

function z = product(x, y)
z = x * y;
%% factorial_of
function f = factorial_of(n)
if n <= 1
  f = 1;
else
  f = n * factorial_of(n - 1);
end
end
%% closures
k = 2; f = @(x) k * x; k = 3; a = f(1); v = [1 2]; g = @(i) v(i); v(1) = 9; b = g(1);
for i = 1:3, h{i} = @() i; end
c = [h{1}() h{3}()]; adder = @(n) @(x) x + n; add = adder(2); d = add(3); s.f = @(varargin) numel(varargin); e = s.f(1, 2);
two = @(x) size(x); [m, n] = two(ones(2, 3)); f = @(x) f(x) + 1; p = f(1); last = @(x) x(end); q = last(1:4); r = @same; t = r(5);
%% globals
global total trace
total = 1; was_empty = isempty(trace); add_to_total(2); add_to_total(3); a = total; b = trace; b(1) = 0; c = trace;
clear global
%% add_to_total
function add_to_total(x)
global total trace
total = total + x; trace(end + 1) = x;
%% persistent_variables
a = counter(); b = counter(); c = counter();
%% counter
function r = counter()
persistent n seen
if isempty(n), n = 0; end
n = n + 1; seen(1) = n; r = seen;
%% catching
% ignore: err
try, x = 1; error('my:id', 'value %d', 3); x = 2; catch err, id = err.identifier; message = err.message; end
try, v = 1:3; v(5); a = 'no'; catch, a = 'caught'; end
try, v(0) = 1; b = 'no'; catch, b = 'caught'; end
try, v(1:2) = [1 2 3]; catch, c = v; end
try, try, error('inner'); catch err, rethrow(err); end, catch err, d = err.message; end
try, e = 1; catch, e = 2; end
for i = 1:3, try, if i == 2, continue; end, f(i) = i; catch, end, end
try, error('ignored'); end
%% end_in_subscripts
x = 10:10:50; m = magic(4); i = [1 2]; c = {1:3, 1:5}; s.v = x; t = struct('v', {1:2, 1:4});
a = x(end - 1); b = x(i(end)); d = x(min(end, 9)); e = m(end, 1); f = m(2, end / 2); g = c{end}(end); h = s.v(end); k = t(end).v(end - 1);
n = x([1 end]); p = x(round(end / 2):end); q = m(end); x(end + 1:end + 2) = [1 2]; c{end}(end + 1) = 0; t(end).v(end) = 0; r = x(same(end));
%% names
error = 1; rank = [4 5]; a = rank(2) + error; i = 3; b = 2i + i; lambda = 1; print = 2; in = 3; np = 4; ml = 5; range = 6; None = 7;
for len = 1:2, c = zeros(1, len); end
s.lambda = 1; s.class = 2; d = s.lambda + s.class; e = pi; pi = 3;
%% answers
3 + 4; a = ans; x = 1; x; b = ans; max([1 9]); c = ans * 2;
%% comments
a = 1; % a = 2;
%{
a = 3;
%}
b = 'no % comment'; c = 1 + ... the rest
  2;
%% output_not_assigned
% error: line
[a, b] = only_first();
%% only_first
function [a, b] = only_first()
a = 1;
%% too_many_outputs
% error: line 2
[a, b] = same(1);
%% too_many_inputs
% error: line 2
a = same(1, 2);
%% missing_input
% error: line
a = scaled();
%% variable_not_yet_defined
% error: line 3
if numel(1:2) > 2, x = 1; end
y = x + 1;
%% integers_that_grow
a = 1; b = 1; for i = 1:1500, c = a + b; a = b; b = c; if i == 100, f = log(b); end end
p = 1; for i = 1:30, t = (p + 1) * i; p = t; end
n = sum([1 2 3] > 0); large = [log(p), sqrt(100^10)]; wrapped = (n * 1000)^10; inverse = floor(n)^-1;
%% function_before_variable
for k = 1:2, z(k) = 2 * i; e(k) = eps; [m, at] = max([1 k + 1]); i = 3; eps = k; end
for k = 1:2, if k == 1, [m, at] = min([4 3]); else, m = min(1); end, min = 7; end
sum = 3; [c{1:2}] = size(ones(2, 3));
%% absence_is_caught
q = 1; if numel(q), clear q; end
try, y = q; catch, y = 0; end
z = with_default(1);
%% with_default
function y = with_default(a, b)
try, b; catch, b = 4; end
y = [a b nargin nargin('with_default') nargout('with_default')];
%% outputs_through_handles
s.f = @size; g = @(x) s.f(x); [a, b] = g(ones(2, 3)); c = {1, 2}; h = @() c{:}; [d, e] = h();
if a > 2, absent = 1; end
unused = @() absent;
