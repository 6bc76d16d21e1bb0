% needs: statistics optim
% tolerance: 1e-9
%% inverses
a = [4 1 2; 1 5 -1; 2 -1 6]; b = [1 2 0; -3 1 4; 2 2 7]; w = [1 0 2; 0.5 3 -1];
r = {inv(b), inv([1 2; 2 4]), pinv(w), det(b), trace(b), rank([1 2; 2 4]), rcond(b), cond(b), abs(null(w))};
s = {sqrtm(a), sqrtm(b), expm(b), logm(a), cross([1 2 3], [4 5 7]), dot(a, b), vecnorm(w)};
n = [norm(w) norm(w, 1) norm(w, Inf) norm(w, 'fro') norm([1 -2], 3) norm([1e200 1e200]) / 1e200 norm([])];
%% eigenvalues
% ignore: v w g
a = [4 1 2; 1 5 -1; 2 -1 6]; b = [1 2 0; -3 1 4; 2 2 7]; p = [2 0.5 0; 0.5 1 0.2; 0 0.2 3];
[v, d] = eig(a); [w, e] = eig(a, p); [g, h] = eig(b, p);
r = {abs(v), abs(w), abs(g), eig(b), eigs(a, 2), eigs(a, 1, 'sm'), eigs(a, 1, 0, struct('disp', 0))};
%% factors
% ignore: u v
t = [1 2; 3 -1; 0 4];
[u, s, v] = svd(t); sizes = [size(u) size(v)]; back = u * s * v';
[u, e, v] = svd(t', 'econ'); [q, r] = qr(t, 0); [l, up, p] = lu([1 2; 3 4]);
c = chol([4 1; 1 5]); [part, failed] = chol([1 2 0; 2 1 0; 0 0 1]);
%% not_positive_definite
% error: positive definite
r = chol([1 2; 2 1]);
%% not_square
% error: square
r = inv([1 2 3]);
%% descriptions
t = [1 2 0.5; 3 -1 2; 0 4 1; 2 2 -3; 5 1 1]; v = [3 1 4 1 5 9 2 6];
[z, mu, sigma] = zscore([t(:, 1) ones(5, 1)]); [r, p] = corrcoef(t); [m, count] = mode(v);
a = {cov(t), cov(t, 1), cov(v), corr(t(:, 1), t(:, 2:3)), var(v, 1:8), tiedrank(v), iqr(v)};
b = {prctile(v, [0 5 50 100]), prctile(t, [25; 60]), quantile(t, 0.3, 2), mad(v), mad(t, 1)};
c = [skewness(v) skewness(v, 0) kurtosis(v) kurtosis(v, 0) geomean(v) harmmean(v) nansum([1 NaN])];
confusions = confusionmat([1 2 2 3], [1 2 3 3]);
%% distances
t = [1 2 0.5; 3 -1 2; 0 4 1; 0 2 -3; 5 1 1]; w = [1 0 2; 0.5 3 -1];
names = {'euclidean', 'seuclidean', 'mahalanobis', 'cityblock', 'cosine', 'correlation', ...
         'spearman', 'hamming', 'jaccard', 'chebychev'};
for k = 1:10
  d(k, :) = pdist(t, names{k});
end
r = {pdist(t, 'minkowski', 3), squareform(1:3), squareform(squareform(1:6)), pdist2(t, w), mahal(w, t)};
%% distributions
v = [0.5 3];
a = [normpdf(v, 2, 3) normcdf(v) norminv([0 0.1 2]) chi2cdf(v, 3) chi2inv(0.9, 3) tcdf(v, 4) finv(0.3, 3, 4)];
b = [gampdf(v, 2, 3) betapdf(0.3, 2, 3) exppdf(v, 2) unifpdf(v, 2, 5) lognpdf(v, 1, 2) poisspdf(2, 3)];
c = [binopdf(0:3, 3, 0.2) binoinv([0 0.6], 3, 0.2) gammainc(v, 2) betainc(0.3, 2, 3) gamma(v) gammaln(v) erf(v)];
d = mvnpdf([1 2; 0 -1], [1 0], [4 1; 1 5]);
%% t_tests
% ignore: h
v = [3 1 4 1 5 9 2 6]; y = [2 7 1 8 2 8 1 8];
[h, p1, c1, s1] = ttest(v, y); [h, p2, c2] = ttest(v, 1, 'tail', 'right');
[h, p3, c3] = ttest2(v, y); [h, p4, c4] = ttest2(v, y, 'vartype', 'unequal', 'alpha', 0.1);
%% programmes
[x, f] = quadprog([4 1 2; 1 5 -1; 2 -1 6], [1; -20; 3], [1 1 0], 1, [1 1 1], 2, zeros(3, 1), [5; 5; 5]);
a = [1 1 1; 10 4 5; 2 2 6]; b = [100; 600; 300];
[y, g, failure] = glpk([10; 6; 4], a, b, [0; 0; 0], [], 'UUU', 'CCC', -1);
z = glpk([10; 6; 4], a, b, [0; 0; 0], [], 'UUL', 'III', -1);
w = lsqnonneg([1 2; 3 -1; 0 4], [1; 5; -3]);
%% minima
% tolerance: 1e-3
% ignore: bowl
bowl = @(t) (t(1) - 1)^2 + (t(2) + 2)^2 + 1;
[a, fa] = fminsearch(bowl, [0.5 0.5]); [b, fb] = fminunc(bowl, [0; 0], optimset('Display', 'off'));
[c, fc] = fminbnd(@(t) (t - 1)^2 + 2, -3, 4); d = fzero(@(t) t^3 - 2, 1); e = fzero(@cos, [0 3]);
