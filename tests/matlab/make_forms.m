% Writes forms.mat: the values that PRTools gives for the first column of forms.tsv.
% Run it under Octave in this folder, with PRTools on the path.
randn('seed', 1);
x = randn(30, 4) .* [1 5 2 9] + kron([0 0 0 0; 2 0 1 0; 0 8 0 9], ones(10, 1));
y = x * [1; 2; 3; 4] + x(:, 1).^2;
a = prdataset(x, genlab([10 10 10], char('fig', 'kiwi', 'pear')));
b = selclass(a, [1 2]);
g = changelablist(addlabels(a, repmat([5; 10], 15, 1), 'grp'), 1);
r = gendatr(x, y);
cost = [0 1 2; 3 0 1; 1 7 0];
lines = strsplit(strtrim(fileread('forms.tsv')), "\n");
values = cell(1, numel(lines));
for n = 1:numel(lines)
  values{n} = eval(strtok(lines{n}, "\t"));
  if isdataset(values{n}), values{n} = +values{n}; end
end

% Mappings with labels, costs and notes, as structs, which is how Octave can save them.
function s = plain(v)
  s = v;
  if isobject(v), s = struct(v); end
  if isstruct(s) && isscalar(s)
    s = structfun(@(field) plain(field), s, 'UniformOutput', false);
  elseif iscell(s)
    s = cellfun(@(item) plain(item), s, 'UniformOutput', false);
  end
end
noted = @(w) setuser(setcost(setlabels(w, char('x', 'y', 'z')), cost), 'lab 2', 'origin');
mappings = {noted(ldc(a)), noted(qdc(a) * classc), noted(a * (pcam([], 2) * knnc([], 3)))};
outputs = cellfun(@(w) +(a * w), mappings, 'UniformOutput', false);
mappings = plain(mappings);
stored = plain({ldc(a), nmc(a), fisherc(b), svc(b, proxm('r', 9)), mogc(a, 1), scalem(a, 'variance')});
save('-v7', 'forms.mat', 'x', 'y', 'values', 'mappings', 'outputs', 'stored');
