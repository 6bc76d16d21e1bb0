%% scalars
r = scalar_results(7, 2); zero = scalar_results(0, 0); by_zero = scalar_results(-3, 0); truth = scalar_results(true, true);
root = scalar_results(-8, 1 / 3); large = scalar_results(1e200, 1e200);
%% scalar_results
function r = scalar_results(a, b)
r = {a + b, a - b, a * b, a / b, a \ b, a ^ b, a .^ -b, -a, +b, a', ~a, a & b, a | b, a == b, a < b, xor(a, b)};
%% literal_scalars
a = 1 / 0; b = -1 / 0; c = 0 / 0; d = (-8) ^ (1 / 3); e = 2 ^ -1; f = 0 ^ -1; g = 10 ^ 400; h = 7 / 2;
k = true + true; m = -true; n = 'a' + 1; p = 'abc' == 'abd'; q = 2 ^ 53 + 1 - 2 ^ 53;
s = [true false] + [true true]; t = [true false] - [true true]; u = -[true false]; v = [true true] * [true; true];
w = [1 2] .^ -1; x = [-4 4] .^ 0.5; y = [1 0 -1] / 0;
%% no_big_integers
f = 1;
for i = 1:180
  f = f * i;
  if i == 25, g = f; odd = (g + 1) - g; end
end
p = 3; for i = 1:12, p = p * p; end
%% integers
a = uint8(200) + 100; b = uint8(5) - uint8(9); c = int8([5 -5 7]) / 2; d = int8(-128) * -1; e = -int8(-128);
f = uint8([1 0]) / 0; g = int16(7) .^ 2; h = 2.6 * uint8(3); k = uint8(3) == 3.2; m = int32(5) / int32(2);
n = uint8(9) + NaN; p = uint8([1 2; 3 4])'; q = uint8(1) + true; r = single(2.5) * int8(1); s = 255 - uint8([0 300]);
%% singles
a = single(1) / 3; b = single([1 2]) + 0.1; c = single(0.1) == 0.1; d = single([1 2; 3 4]) * [1; 1]; e = -single(2);
%% complex_numbers
z = [1 + 2i, 3 - 1i]; a = z'; b = z.'; c = z * z'; d = z == 1 + 2i; e = z .^ 2; f = z - z; g = 1i * 1i; h = (1 + 2i)'; k = 1 ./ z;
%% expansion
a = [1 2 3] + [10; 20]; b = ones(2, 3, 2) .* [1 2 3]; c = zeros(0, 3) + [1 2 3]; d = [] + 1; e = [1; 2] > [0 1 2];
f = reshape(1:4, 1, 1, 4) - [1; 2]; g = zeros(3, 0) * zeros(0, 2); h = [] == 1; k = ~[];
%% division
A = [4 1 0; 1 3 1; 0 2 5]; b = [1 2; 3 4; 5 7]; x = A \ b; y = b' / A; fit = b \ [1; 0; 2]; z = [1 2 3] / [2 4 7];
s = 2 \ b; t = b / 2; u = [1; 2] \ [2; 5]; c = (A + 1i * eye(3)) \ b; e = zeros(0, 2) \ zeros(0, 1);
%% powers
% tolerance: 1e-10
A = [2 1; 1 3]; a = A ^ 3; b = A ^ 0; c = A ^ -2; d = A ^ 0.5; e = 2 ^ A; f = [0 1; -1 0] ^ 0.5; g = A ^ 1;
%% ranges
a = 1:0; b = 5:-2:0; c = 0:0.1:1; d = 1:1; e = 0.5:3; f = 1:0:5; g = 0:0.1:0.3; h = 1:2.9; k = -1:0.25:0;
m = uint8(1):uint8(3); n = 1:[]; p = numel(0:0.01:0.07); q = 3:-1:4; r = 1:-0.3:0; s = colon(1, 3); u = 1:Inf:4;
%% handles
f = @plus; a = f(1, [1 2]); b = cellfun(@minus, {3, 4}, {1, 1}); c = feval('mtimes', [1 2], [3; 4]);
d = not([1 0]); e = and(1, [1 0]); g = horzcat(1, 2); h = uminus(2); k = transpose([1 2]); m = mpower(2, 3);
%% incompatible_sizes
% error: line 2
x = [1 2 3] + [1 2];
%% inner_dimensions
% error: line 2
x = [1 2 3] * [1 2 3];
%% two_integer_classes
% error: cannot be combined
x = int8(1) + int16(1);
%% not_a_truth
% error: NaN
x = ~[1 NaN];
%% sum_of_cells
% error: cell
x = {1} + 1;
%% absurd_range
% error: does not fit in memory
x = [1:1e13, 0];
