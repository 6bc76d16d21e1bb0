% Writes descriptions.mat: dd_tools' data descriptions, each with its outputs on other data.
% Run it in Octave, with PRTools 5 and dd_tools on the path. A recipe is valid Python too.
warning('off', 'all'); pkg load statistics; prwaitbar off; prwarning(0); prtime(inf);

% dkcenter_dd calls mapping_task by this name.
function answer = mapping_type(varargin), answer = mapping_task(varargin{:}); end

rand('seed', 1); randn('seed', 1);
mixing = [1 0.6 0; 0 1 -0.8; 0 0 2];
x = round(1024 * (randn(24, 3) * mixing + 4)) / 1024;
x(24, :) += [6 -5 0];
far = round(1024 * (randn(7, 3) + [8 4 4])) / 1024;
t = 1.5 * randn(7, 3) * mixing + 4;
a = gendatoc(x, far);
grid = round(x(:, 1:2));  % with ties and duplicates
on_grid = round(2 * t(:, 1:2)) / 2;
wide = round(64 * randn(6, 9)) / 64;
few = randn(4, 9);
one = x(:, 1);
d = sqrt(sqeucldistm(x, x)) .* (1 - eye(24));
e = sqrt(sqeucldistm(t, x));
skew = d .* (1 + rand(24) / 2);

% The inputs, whether prpy's training gives the same, and the recipes.
groups = {
  't', true, {'gauss_dd(a)', 'gauss_dd(a, 0.3, 0)', 'gauss_dd(x, 0, 1)', 'rob_gauss_dd(a)', ...
    'rob_gauss_dd(a, 0.2, 1e-6)', 'mcd_gauss_dd(a)', 'mcd_gauss_dd(a, 0.3)', ...
    'mcd_gauss_dd(a, 0)', 'mog_dd(a, 0.1, 1)', 'mog_dd(a, 0.2, [1, 0])', ...
    'mog_dd(a, 0.1, [1, 0], ''diag'', 0.05)', 'mog_dd(a, 0.1, [1, 0], ''sphr'')', ...
    'parzen_dd(a)', 'parzen_dd(a, 0.2, [1, 0.5, 2])', 'nparzen_dd(a)', ...
    'nparzen_dd(a, 0.3, [1, 0.5, 2])', 'nndd(a)', 'knndd(a)', 'knndd(a, 0.2, 0, ''delta'')', ...
    'knndd(a, 1, 23, ''gamma'')', 'lofdd(a, 0.2, 1)', 'lofdd(a, 0.1, 23)', ...
    'mst_dd(a)', 'mst_dd(a, 0.25, 1)', ...
    'mst_dd(a, 0.125, 3)', 'abof_dd(a, 0.3)', 'kmeans_dd(a, 0.2, 1)', 'kcenter_dd(a, 0.2, 1)', ...
    'pca_dd(a, 0.1, 0.6)', 'pca_dd(a, 0.2, 1)', 'pca_dd(a, 0.2, -1)'};
  't', false, {'mog_dd(a)', 'mog_dd(a, 0.1, [2, 2])', 'mog_dd(a, 0.1, [2, 1], ''diag'')', ...
    'mog_dd(a, 0.1, 3, ''sphr'')', 'kmeans_dd(a)', 'kcenter_dd(a)', 'som_dd(a, 0.1, [2, 3], 3)', ...
    'lofrangedd(a)', 'lofrangedd(a, 0.1, [5, 2])', 'lofrangedd(a, 0.1, 22)'};
  'on_grid', true, {'knndd(grid)', 'knndd(grid, 0.2, 4, ''delta'')', 'lofdd(grid, 0.1, 6)', ...
    'nndd(grid, 0.3)', 'parzen_dd(grid)', 'nparzen_dd(grid)'};
  'on_grid', false, {'mst_dd(gendatoc(grid), 0)'};
  'few', true, {'gauss_dd(wide)', 'mog_dd(wide, 0.2, 1)', 'pca_dd(wide, 0.2, 2)', 'abof_dd(wide)'};
  't(:, 1)', true, {'gauss_dd(one)', 'rob_gauss_dd(one)', 'knndd(one)', 'mog_dd(one, 0.1, 1)'};
  't(:, 1)', false, {'mcd_gauss_dd(one, 0.2)'};
  'e', true, {'dnndd(d)', 'dnndd(skew, 0.3)', 'dknndd(d)', 'dknndd(skew, 0.2, 0, ''gamma'')'}};

cases = struct('recipe', {}, 'repeats', {}, 'w', {}, 'inputs', {}, 'outputs', {});
for row = groups'
  inputs = eval(row{1});
  for recipe = row{3}
    try
      evalc(['w = ' recipe{1} ';']);
      cases(end + 1) = struct('recipe', recipe{1}, 'repeats', row{2}, 'w', w, 'inputs', inputs, ...
        'outputs', +(prdataset(inputs) * w));
    catch failure
      printf('%s: %s (%s)\n', recipe{1}, failure.message, failure.stack(1).name);
    end
  end
end
untrained = {gauss_dd(0.2, 0.1), rob_gauss_dd, mcd_gauss_dd(0.2), mog_dd(0.2, [2 1]), parzen_dd, ...
  nparzen_dd, nndd, knndd(0.2, 3, 'delta'), lofdd([], 0.1, 4), lofrangedd([], 0.1, [2 3]), ...
  mst_dd, abof_dd, kmeans_dd, kcenter_dd, pca_dd([], 0.1, 1), som_dd, dnndd, dknndd};
save -v7 descriptions.mat cases untrained a x grid wide one d skew
