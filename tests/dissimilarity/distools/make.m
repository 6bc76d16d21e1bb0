% Writes answers.mat: DisTools' answers to the calls in calls.tsv, and its mappings with their
% outputs. A line of that file has the call in MATLAB, and after a tab in Python if that differs.
% Run it in Octave, with PRTools 5, DisTools 3 and, last, the DisTools of 2009 on the path.
rand('seed', 3); randn('seed', 3);
classes = [3 1 2 3 1 1 3 3 1 2 3 1 3 3 1 2 1 3 1 3 3 1]';
centres = [0 0 0 0; 2 1 0 0; 0 2 1 0];
fruit = char('pear', 'apple', 'fig');
a = prdataset(randn(22, 4) + centres(classes, :), fruit(classes, :));
t = prdataset(randn(7, 4) + centres(classes(1:7), :), fruit(classes(1:7), :));
D = lpdistm(a, 0.8) .^ 1.1 / 2;
E = lpdistm(t, a, 0.8) .^ 1.1 / 2;
U = D .* (1 + rand(22) / 2);
numbers = 10 * (classes == 3) - 5;
N = setprior(setfeatlab(prdataset(+D, numbers), numbers), [0.7 0.3]);
x = D * pe_em(D, [4 2]);
z = E * pe_em(D, [4 2]);

calls = strsplit(strtrim(fileread('calls.tsv')), "\n");
answers = cell(size(calls));
for k = 1:numel(calls)
  try
    answers{k} = double(+eval(strtok(calls{k}, "\t")));
  catch failure
    disp([calls{k} ': ' failure.message]);
  end
end

trained = struct( ...
  'knndc', knndc(U, 3), 'knndc_classc', knndc(U, 1) * classc, 'parzenddc', parzenddc(D, [1 2 3]), ...
  'disnorm', disnorm(U), 'pe_em', pe_em(D, [3 2]), 'pe_em_origin', pe_em(D, 4, 5), ...
  'psem', psem(D, 0.9), ...
  'protselfd', protselfd(U, 'loo', 5), 'scaled_knndc', U * (disnorm * knndc([], 3)), ...
  'selected_knndc', U * (protselfd([], 'loo', 9) * knndc([], 3)), ...
  'pe_knnc', D * (pe_em([], [4 2]) * pe_knnc([], 3)), ...
  'pe_distm', pe_em(D, [4 2]) * pe_distm([], x), 'euspace', pe_em(D, [3 2]) * euspace('pos'), ...
  'setsig', pe_em(D, [3 2]) * setsig([], [4 1]) * pe_distm([], +x(:, 1:5)));
outputs = structfun(@(w) +(E * w), trained, 'UniformOutput', false);
untrained = struct( ...
  'knndc', knndc([], 3), 'knndc_default', knndc, 'knndc_all', knndc([], [], 'all'), ...
  'parzenddc', parzenddc([], 2), 'disnorm', disnorm('max'), 'pe_em', pe_em([], [3 2]), ...
  'pe_em_origin', pe_em([], '2p1n', 5), 'psem', psem([], 0.9), 'protselfd', protselfd([], 'loo', 5), ...
  'pe_knnc', pe_em([], [4 2]) * pe_knnc([], 3), 'pe_distm', pe_distm, 'makesym', makesym('min'), ...
  'makemetric', makemetric, 'seldclass', seldclass([], [3 1]), 'nne', nne, 'nmf', nmf, ...
  'nnerror1', nnerror1([], 4), 'testkd', testkd([], 3, 'loo'), 'testpd', testpd([], 2, 'loo'), ...
  'asymmetry', asymmetry, 'intrdim', intrdim);
results = struct();
for [u, name] = untrained
  result = D * u;
  if ismapping(result), result = E * result; end
  results.(name) = +result;
end
save -v7 answers.mat a t D E U N x z answers trained outputs untrained results
