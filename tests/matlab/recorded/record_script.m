function record_script(script, target, ignored)
% Run a script in the base workspace, and write what it leaves as JSON.
evalin('base', 'clear -global; clear -variables');
cd(fileparts(script));
try
  printed = evalc('evalin(''base'', [''source('''''' script '''''')''])');
  names = setdiff([{}; evalin('base', 'who')], [ignored, {'ans'}]);
  values = cellfun(@(name) evalin('base', name), names, 'UniformOutput', false);
  json = ['{"printed":' quoted(printed) ',"variables":' members(names, values) '}'];
catch failure
  json = ['{"error":' quoted(failure.message) '}'];
end
file = fopen(target, 'w');
fputs(file, json);
fclose(file);
end

function json = encoded(x)
kind = class(x);
if isa(x, 'function_handle')
  json = '{"class":"function_handle"}';
  return
elseif ischar(x) && (isrow(x) && ~isempty(x) || isequal(size(x), [0 0]))
  json = quoted(x);
  return
elseif isa(x, 'double') && isscalar(x) && isreal(x)
  json = numbers(x)(2:end-1);
  return
elseif isa(x, 'prdataset')
  rest = [',"data":' encoded(+x) ',"nlab":' encoded(getnlab(x)) ',"lablist":' encoded(getlablist(x))];
elseif iscell(x)
  rest = [',"items":[' strjoin(cellfun(@encoded, x(:)', 'UniformOutput', false), ',') ']'];
elseif isstruct(x)
  names = fieldnames(x);
  columns = cellfun(@(name) ['[' strjoin(cellfun(@encoded, {x.(name)}, 'UniformOutput', false), ',') ']'], ...
                    names, 'UniformOutput', false);
  rest = [',"fields":' joined(names, columns)];
elseif isnumeric(x) || islogical(x) || ischar(x)
  rest = [',"values":' numbers(real(double(x)))];
  if iscomplex(x)
    rest = [rest ',"imaginary":' numbers(imag(x))];
  end
else
  rest = '';
end
json = ['{"class":"' kind '","size":' numbers(size(x)) rest '}'];
end

function json = members(names, values)
json = joined(names, cellfun(@encoded, values, 'UniformOutput', false));
end

function json = joined(names, texts)
pairs = cellfun(@(name, text) [quoted(name) ':' text], names(:)', texts(:)', 'UniformOutput', false);
json = ['{' strjoin(pairs, ',') '}'];
end

function json = numbers(x)
json = '[]';
if ~isempty(x)
  json = ['[' regexprep(sprintf('%.17g,', full(double(x))), {'Inf', 'NA', ',$'}, {'Infinity', 'NaN', ''}) ']'];
end
end

function json = quoted(text)
characters = num2cell(text);
special = text < 32 | text == '"' | text == '\';
characters(special) = arrayfun(@(c) {sprintf('\\u%04x', c)}, double(text(special)));
json = ['"' characters{:} '"'];
end
