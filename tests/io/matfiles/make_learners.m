% Writes learners.mat: data, and mappings from logmlc, dcsc, shiftop and others with their outputs.
% Run it in Octave, with PRTools 5 on the path. The package statistics supplies LIBSVM.
warning('off', 'all'); pkg load statistics; prwaitbar off; prwarning(0); prtime(inf);

% PRTools looks for LIBSVM in a folder of that name.
function checktoolbox(varargin), end
function folder = prrmpath(varargin), folder = ''; end

rand('seed', 2); randn('seed', 2);
classes = [repmat([3 1 2], 1, 10), 2 2 3 2 2 3]';
centres = [0 0 0; 2 1 0; 0 1 2];
fruit = char('apple', 'fig', 'pear');
x = round(256 * (randn(36, 3) + centres(classes, :) + 2)) / 256;
t = randn(6, 3) + 2.7;
a = prdataset(x, fruit(classes, :));
two = remclass(a(classes ~= 2, :));
even = remclass(a(find(classes(1:30) < 3), :));
far = prdataset(x + 9 * centres(classes, :), classes);
skew = setprior(a, [0.6 0.1 0.3]);
sites = changelablist(setprior(addlabels(a, 1 + (x(:, 3) > 2), 'site'), [0.8 0.2]), 1);
y = sin(x(:, 1)) + x(:, 2) .* x(:, 3) / 9;
r = gendatr(x, y);
both = gendatr(x, [y, x(:, 1) - y]);
trio = [ldc([], 0, 0, 3) * classc, nmc * classc, udc * classc];

% Each row has the data to apply its mappings to, and their recipes.
rows = {
  't', {'logmlc(a)', 'logmlc(two)', 'logmlc(skew)', 'logmlc(far)', 'logmlc(a(1:4, :))', ...
    'logmlc(a([1:4 1 2], :))', 'logmlc(a, struct(''platt_reg'', 1))', ...
    'logmlc(a, struct(''wahba_reg'', 0.1, ''acc'', 1e-3, ''t0'', 4, ''beta'', 0.3, ''alpha'', 0.1))', ...
    'logmlc(sites, struct(''reweighing_lablist_names'', ''site''))', ...
    'a * (fisherc * invsigm * logmlc([], struct(''mode'', ''score_scaling'')))', ...
    'fdsc(a)', 'fdsc(a, a(1:6, :))', 'fdsc(skew, a(1:5, :), [], ''p'', 2, fisherc)', ...
    'fdsc(two, a(1:4, :), scalem([], ''variance''), ''m'', 1, nmc)', ...
    'pklibsvc(a)', 'pklibsvc(two, 2)', 'rblibsvc(a, 2)', 'rblibsvc(a)', 'nulibsvc(a)', ...
    'nulibsvc(two, proxm([], ''r'', 2), 0.3)', ...
    'traincc(a, trio, maxc)', 'traincc(a, a(1:18, :) * trio, nmc)', ...
    'dcsc(a, trio)', 'dcsc(a, trio, 20, ''crisp'')', 'a * ((a(1:18, :) * trio) * dcsc)', ...
    'dcsc(a, [udc(a(:, 1)); udc(a(:, 2:3))])', ...
    'modselc(a, [udc(a(1:9, :)) udc(a) nmc(a(1:6, :))])', ...
    'a * (trio * perc([], 30))', 'a * (trio * perc([], 95))', ...
    'two * (udc * shiftop(0.2))', 'two * (udc * classc * shiftop(0.4, 2))', 'two * (fisherc * shiftop)', ...
    'even * (udc * shiftop(''minerr''))', 'two * (fisherc * shiftop(''eer'', 2))', ...
    'reducm(a)', 'reducm(a(1:3, :))', 'reducm(setnlab(a, 0, 4:36))', ...
    'plsm(a)', 'plsm(r, 2)', 'plsm(both, 2, ''NIPALS'')', 'plsm(a, 3, ''NIPALS'')', ...
    'userkernel([], a(1:4, :), ''distm'')'}
  '[t, t(:, 1) - t(:, 3), t(:, 2)]', {'logmlc(prdataset([x, 3 * x(:, 1), ones(36, 1)], classes))', ...
    'featselv(prdataset([x(:, 1:2), ones(36, 1), x(:, 3), zeros(36, 1)]))'}};

cases = struct('recipe', {}, 'w', {}, 'inputs', {}, 'outputs', {}, 'names', {});
for row = rows'
  inputs = +eval(row{1});
  for recipe = row{2}
    try
      w = eval(recipe{1});
      d = prdataset(inputs) * w;
      cases(end + 1) = struct('recipe', recipe{1}, 'w', w, 'inputs', inputs, 'outputs', +d, ...
        'names', getfeatlab(prdataset(d)));
    catch failure
      printf('%s: %s (%s, line %d)\n', recipe{1}, failure.message, failure.stack(1).name, failure.stack(1).line);
    end
  end
end

calls = struct('recipe', {}, 'w', {});
for recipe = {'logmlc', 'logmlc([], struct(''platt_reg'', 1))', 'fdsc', 'fdsc([], a(1:6, :), [], ''m'', 1, nmc)', ...
    'pklibsvc(2)', 'rblibsvc', 'rblibsvc([], 2)', 'nulibsvc', 'nulibsvc(proxm([], ''r'', 2), 0.3)', ...
    'trio * dcsc(5, ''crisp'')', 'dcsc(5)', 'trio * modselc([], 3)', 'modselc([], 3, 2)', 'perc([], 30)', ...
    'shiftop(''eer'', 2)', 'featselv', 'reducm', 'plsm', 'plsm([], 2, ''NIPALS'')', ...
    'userkernel([], [], ''distm'')', 'proxm(''m'', 1) * mapex', 'mapex(''proxm'', ''m'', 1)', 'mapex'}
  calls(end + 1) = struct('recipe', recipe{1}, 'w', eval(recipe{1}));
end

[~, answers.simpls] = plsm(both, 3);
[~, answers.nipals] = plsm(both, 3, 'NIPALS');
[~, res] = logmlc(far);
answers.logmlc = [res.L_start, res.L_end, res.crit, res.num_iter, res.num_indep_feat];
[~, answers.support, answers.nu] = nulibsvc(a);
[u, g] = meancov(two);
answers.testn = [testn(fisherc(two), u, g), testn(nmc(two), setprior(u, [0.2 0.8]), g(:, :, 1)), ...
  testn(loglc(two), u)];
ds = sqrt(+distm(x(1:7, :))); d = sqrt(+distm(x(1:7, 1:2)));
gaps = ds(1:4, 5:7); gaps(2, 3) = NaN;
for q = -2:2
  [e, alpha] = mds_stress(q, gaps, d(1:4, 5:7), 1);
  answers.stress(q + 3, :) = [mds_stress(q, ds, d), mds_stress(q, gaps, d(1:4, 5:7)), e, alpha];
end
save -v7 learners.mat x classes cases calls answers
