% needs: prtools
%% sample
function a = sample
a = prdataset([1 2 -3; 4 0 6; 7 8 9; 2 5 1], [30; 10; 30; 20]);
%% selecting
a = sample; b = a([4 1], :); c = a(:, [3 1]); d = a(logical([1 0 1 0]), 2); e = a([1 2; 4 3], end);
f = a(5); g = a([1 6 11]); h = a(:); k = a(end); m = a(+a > 4); n = size(a([], :));
%% by_name
a = setfeatlab(sample, char('x', 'yy', 'z')); b = a(:, 'yy'); names = getfeatlab(a(:, [3 2]));
%% out_of_range
% error: out of range
a = sample; b = a(5, :);
%% assigning
a = sample; b = a; b(2, 3) = -1; c = b; c(1, :) = [9 9 9]; d = c; d(:, 2) = [1; 2; 3; 4];
e = d; e(4, :) = a(2, :); f = a; f(:, :) = 7; g = a; g([1 3], [1 2]) = [10 20; 30 40];
h = a; h(:, 4) = [1; 1; 2; 2]; h = +h;
%% in_a_loop
a = sample; kept = {};
for i = 1:4
  for j = 1:3, a(i, j) = +a(i, j) * 2 + j; end
  kept{i} = a;
end
first = kept{1}; third = kept{3}; clear kept
%% diagonal
a = sample; D = distm(a, a); m = size(D, 1); D(1:m+1:end) = inf; [d, J] = min(D, [], 2);
%% growing
a = sample; b = a(1, :); b(2, :) = a(4, :); b(3, :) = a(2, :); b = +b;
%% deleting
a = sample; b = a; b([1 3], :) = []; c = a; c(:, 2) = []; d = a; d(1:4, :) = [];
n = [size(d) isempty(d) isempty(prdataset([])) length(a) numel(a) ndims(a)]; clear d
%% fields
a = sample; x = a.DATA; y = a.data(2, :); n = a.nlab; l = a.labels; c = a.lablist{1}; p = a.prior;
t = a.labtype; s = [a.objsize a.featsize]; i = a.ident.ident; f = a.featlab; [u, v] = get(a, 'nlab', 'data');
%% setting_fields
a = sample; a.data = 2 * a.data; a.prior = [0.5 0.25 0.25]; a.name = 'four'; a.featlab = [5; 6; 7];
b = a; b.nlab = [1; 1; 2; 3]; p = a.prior; n = a.name; f = a.featlab;
c = set(a, 'labels', [1; 2; 2; 1], 'name', 'two'); d = setuser(a, 3); u = d.user.user;
%% data
a = sample; b = setdata(a, [1; 2; 3; 4]); c = setdata(a, ones(4, 2), char('p', 'q')); f = getfeatlab(c);
[x, n] = getdata(a); y = getdata(a, 2); z = double(a);
%% operators
a = sample; b = a + 1; c = 2 - a; d = a .* a; e = a ./ 2; f = a .^ 2; g = -a; h = a / 4; k = a > 2;
m = (a > 2) & (a < 8); n = ~a; o = a == a(:, [2 2 3]); p = 2 .\ a; t = a'; q = getfeatlab(t); r = [] + a;
%% sizes_differ
% error: equal sizes
a = sample; b = a - mean(a);
%% functions
a = sample; b = abs(a); c = sqrt(b); d = exp(a); e = log(b + 1); f = round(a / 3); g = sign(a);
s = sum(a); s2 = sum(a, 2); m = mean(a); [sd, u] = std(a); v = var(a); md = median(a); p = prod(a);
[hi, at] = max(a); lo = min(a, [], 2); clipped = max(a, 2); [sorted, order] = sort(a, 2);
[i, j] = find(a > 5); n = isnan(a); cs = cumsum(a); cd = cumsum(a, 2); one = sort(a(1, :));
%% joining
a = sample; b = [a a(:, 1)]; c = [a [1; 2; 3; 4]]; d = [a; a(2, :)]; e = [[]; a]; f = [[] a];
g = [a; prdataset([0 0 0; 1 1 1], [25; 5])]; h = [prdataset([1; 2; 3; 4]) a]; k = [a; [1 1 1]];
m = prdataset([]); for i = [4 2], m = [m; a(i, :)]; end
%% identifiers
a = sample; b = setident(a, [11; 12; 13; 14]); i = getident([a; b]); a(2, :) = b(4, :); j = getident(a);
%% joining_named_features
a = setfeatlab(sample, char('x', 'y', 'z')); b = [a; a(:, [3 2 1])]; c = isempty(getfeatlab([a sample]));
%% mapping_parts
% tolerance: 1e-9
a = sample; w = affine([1 2; 3 4; 5 6], [1 -1]); r = w.data.rot; o = w.data.offset;
b = a * w(:, 2); s = [w.size_in w.size_out length(w) isempty(w)];
f = w.mapping_file; t = w.mapping_type; w.name = 'mine'; n = w.name; d = w(a); e = getdata(w, 'rot');
k = knnc(a, 1); k2 = k{2}; l = k.labels; u = featsel(3, [3 1]); J = +u;
u = featseli(a, 'eucl-s', 2); K = +u;
%% learned_parts
% tolerance: 1e-6
a = prdataset(reshape(mod((1:60) .^ 2, 31), 20, 3), genlab([10 10])); w = pcam(a, 2); e = w.data.eigenvalues;
w = quadrc(a); l = w{2}; w = qdc(a); m = w.data.mean; c = w.data.cov; p = w.data.prior; f = w.mapping_file;
%% mapping_operators
% tolerance: 1e-9
a = sample; w = affine([1 2; 3 4; 5 6], [1 -1]);
b = +(a * (w + w)); c = +(a * (w - 1)); d = +(a * (w .* 3)); e = +(a * (-w)); f = +(a * (w / 2));
g = +(a * [w w(:, 1)]); h = +([a a] * [w; w]); v = []; v = [v w]; k = +(a * v); clear v
