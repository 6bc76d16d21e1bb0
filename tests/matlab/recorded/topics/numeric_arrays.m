%% creation
a = {zeros(1, 2, 'uint8'), ones([2 1 2]), zeros(-1, 2), true(2, 1), NaN(1, 2), Inf(1, 2, 'single')};
b = {eye(2, 3), linspace(0, 1, 6), linspace(1, 2, 1), logspace(-1, 2, 4), toeplitz([1 2], [1 5 6])};
c = {magic(3), magic(4), magic(6), eps, eps(100), realmax, intmax, intmin('int8'), 2 * i};
[x, y] = meshgrid(1:3, 1:2); [p, q] = ndgrid(1:3, 1:2);
%% absurd_size
% error: memory
x = zeros(1e7);
%% absurd_repetition
% error: memory
x = repmat([1 2], 1e7, 1e7);
%% classes
a = {uint8([0.5 1.5 NaN -Inf 300]), cast(-300.2, 'int8'), logical([2 0]), double('a'), abs(int8(-128))};
b = [isa(1, 'numeric') isa(true, 'numeric') isa(single(1), 'float') isa(@sin, 'function_handle')];
c = [size(@sin) numel({1, 2}) isempty(struct()) isempty({}) isreal({1}) isreal(1i) isinteger(a{1})];
%% equality
a = [isequal('a', 97) isequal({1, 'a'}, {1, 'a'}) isequal({1}, 1) isequal([], '') isequal(1, 1, 2)];
b = [isequal(struct('a', 1, 'b', 2), struct('b', 2, 'a', 1)) isequal(struct('a', 1), struct('a', 2))];
c = [isequal(NaN, NaN) isequaln({NaN}, {NaN}) isequal([1 2], [1; 2])];
%% scalar_edges
c = {0.49999999999999994, -2.5, 0, Inf, NaN};
for k = 1:5
  r(k, :) = [round(c{k}) floor(c{k}) sign(c{k}) mod(c{k}, 2) rem(c{k}, 2) max(c{k}, 1) min(1, c{k})];
end
a = [mod(0.3, 0.1) mod(-7, 3) nthroot(-8, 3) gcd(12, 18) lcm(4, 6) bitand(12, 10) cosd(90) tand(45)];
%% containers
c = {'a', 1; 2, 'b'};
a = {repmat(c, 1, 2), reshape(c, 1, []), fliplr(c), repmat(struct('f', 1), 2, 1), repmat(' ', 1, 3)};
s = repmat(struct('f', [1 2]), 1, 2); s(1).f(1) = 5;
%% matrices
m = [1 0 2; 0.5 3 -1];
a = {diag(m), diag(m, 1), diag([1 2], -1), triu(m), tril(m, -1), kron(m, [1 2]), blkdiag(1, m)};
b = {repelem([1; 2], [2 3]), squeeze(ones(1, 1, 2)), shiftdim(ones(1, 1, 2)), ipermute(m, [2 1])};
c = {full(sparse([1 2 1], [1 3 1], [5 6 7])), full(sparse(1:2, [2; 1], 1, 2, 3)), full(speye(2))};
%% subscripts
k = sub2ind([2 3 2], [1 2], [3 1], [2 2]);
[i, j] = ind2sub([2 3 2], [11; 4]); [p, q, r] = ind2sub([2 3 2], 11);
last = find([0 3 0 4 5], 2, 'last');
%% subscript_out_of_range
% error: out of range
k = sub2ind([2 3], 3, 1);
%% wrong_number_of_elements
% error: 6 elements
x = reshape(1:6, 4, []);
%% sorting
[a, i] = sort({'pear', 'fig', 'apple', 'fig', 'Fig'});
[b, j] = sortrows([1 2; 0 2; 1 1; 3 5], [-2 1]);
c = sortrows({'b', 'x'; 'a', 'z'; 'b', 'a'}); d = sort([1+2i -3 0.5i 2-1i]);
%% sets
v = [3 1 4 1 5]; y = [2 7 1 5]; names = {'pear', 'fig', 'apple', 'fig'};
a = {setdiff(v, y), setdiff(v', y), setdiff(v, y, 'stable'), union(v, y'), intersect(v, y), setxor(v, y)};
b = {unique(names), setdiff(names, 'fig'), union(names, 'kiwi'), unique('hello'), intersect('abc', 'cb')};
[u, i, j] = unique([1 2; 0 5; 1 2; 0 1], 'rows', 'first');
[n, ni, nj] = unique([NaN; 1; NaN; 1], 'first');
[c, ia, ib] = intersect([5; 1; 3], [3; 4; 5]);
[is, at] = ismember(names, {'kiwi', 'fig'}); [row, where] = ismember([1 2; 1 3], [3 4; 1 2], 'rows');
%% binning
[n, bin] = histc([3 1 4 10 11 NaN], 1:3:10); m = histc([1 2; 3 4; 3 0], 0:2:4);
a = {accumarray([1; 3; 1], [2 4 6]), accumarray([1 1; 2 3; 1 1], 1), accumarray([1; 3], 1, [1 4])};
b = {accumarray([1; 3; 1], [2 4 6], [], @mean, -1), accumarray([1; 3; 1], [2 4 6], [], @(x) {x})};
%% combinatorics
a = {factorial([0 5 20 171]), nchoosek(10, 3), nchoosek(1:4, 2), perms(1:3)};
%% signals
v = [3 1 4 1 5]; m = [1 2 0.5; 3 -1 2; 0 4 1]; k = [1 0; 0.5 3];
a = {conv(v, [1 2]), conv([1 2], v'), conv(v, 1:4, 'same'), conv(v, 1:3, 'valid')};
b = {conv2(m, k), conv2(m, k, 'same'), conv2([1 2], [1 0 -1], m, 'valid'), filter2(k, m)};
c = {fft(v, 4), ifft(fft(v)), fft2(k), ifft2(fft2(m)), fftshift(v), filter(1, [1 -0.5], m, [], 2)};
[y, state] = filter([1 2], [1 0.5], v, 2);
%% interpolation
% tolerance: 1e-10
v = [3 1 4 1 5]; at = [0 1.5 2.4 5];
a = {interp1(1:5, v, at), interp1(v, at'), interp1(1:5, v, at, 'nearest'), interp1(1:5, v, at, 'linear', 'extrap')};
b = {interp1(1:5, v, [1.5 2.4], 'spline'), interp1(1:5, v, [1.5 2.4], 'pchip'), interp1([2 1], [1 2; 3 5], 1.2)};
c = {polyfit(1:5, v, 2), polyval([1 2 3], at), roots([1 -3 2]), trapz(v), trapz([0 1 3 4 9], v), cumtrapz(v)};
[gx, gy] = gradient([1 2 4; 3 -1 2; 0 4 1], 2, 0.5);
[in, on] = inpolygon([0.5 2 1], [0.5 2 0.5], [0 1 1 0], [0 0 1 1]); area = polyarea([0 2 2], [0 0 3]);
