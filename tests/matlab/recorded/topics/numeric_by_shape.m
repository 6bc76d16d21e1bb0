% Each function gets its argument as a parameter, so that the translator leaves it to the built-in.
%% shapes
function r = shapes(x)
[m, n] = size(x);
r = {[size(x) m n size(x, 3) numel(x) length(x) ndims(x)], class(x), ...
     [isempty(x) isscalar(x) isrow(x) iscolumn(x) isvector(x) isnumeric(x) islogical(x) ischar(x)]};
%% shapes_scalar
r = shapes(-2.5);
%% shapes_row
r = shapes([3 -1 2.5 3 0]);
%% shapes_column
r = shapes([2; 7; 2; -4]);
%% shapes_matrix
r = shapes([4 1 4; -2 0.5 9; 4 7 1]);
%% shapes_three_dimensions
r = shapes(reshape([5 3 8 1 9 2 2 7], 2, 2, 2));
%% shapes_logical
r = shapes([true false true; false false true]);
%% shapes_uint8
r = shapes(uint8([200 3 100; 90 3 255]));
%% shapes_empty
r = shapes([]);
%% shapes_no_rows
r = shapes(zeros(0, 3));
%% shapes_char
r = shapes(['hey'; 'you']);
%% totals
function r = totals(x)
r = {sum(x), sum(x, 2), prod(x), any(x, 2), all(x), nnz(x), max(x), min(x), max(x, 2)};
%% totals_scalar
r = totals(-2.5);
%% totals_row
r = totals([3 -1 2.5 3 0]);
%% totals_column
r = totals([2; 7; 2; -4]);
%% totals_matrix
r = totals([4 1 4; -2 0.5 9; 4 7 1]);
%% totals_three_dimensions
r = totals(reshape([5 3 8 1 9 2 2 7], 2, 2, 2));
%% totals_logical
r = totals([true false true; false false true]);
%% totals_uint8
r = totals(uint8([200 3 100; 90 3 255]));
%% totals_nan
r = totals([1 NaN 3; NaN NaN -Inf]);
%% totals_single
r = totals(single([1.5 2; 7 -3]));
%% totals_empty
r = totals([]);
%% totals_no_rows
r = totals(zeros(0, 3));
%% moments
function r = moments(x)
r = {mean(x), mean(x, 2), var(x), std(x, 1), std(x, 0, 2), cumsum(x), diff(x)};
%% moments_scalar
r = moments(-2.5);
%% moments_row
r = moments([3 -1 2.5 3 0]);
%% moments_column
r = moments([2; 7; 2; -4]);
%% moments_matrix
r = moments([4 1 4; -2 0.5 9; 4 7 1]);
%% moments_three_dimensions
r = moments(reshape([5 3 8 1 9 2 2 7], 2, 2, 2));
%% moments_logical
r = moments([true false true; false false true]);
%% moments_nan
r = moments([1 NaN 3; NaN NaN -Inf]);
%% moments_single
r = moments(single([1.5 2; 7 -3]));
%% moments_empty
r = moments([]);
%% orders
function r = orders(x)
[s, i] = sort(x, 'descend'); [m, j] = min(x, [], 2); [rows, columns] = find(x);
r = {sort(x, 2), s, i, m, j, find(x), rows, columns, unique(x), ismember(x, [3 1 104])};
%% orders_scalar
r = orders(-2.5);
%% orders_row
r = orders([3 -1 2.5 3 0]);
%% orders_column
r = orders([2; 7; 2; -4]);
%% orders_matrix
r = orders([4 1 4; -2 0.5 9; 4 7 1]);
%% orders_three_dimensions
r = orders(reshape([5 3 8 1 9 2 2 7], 2, 2, 2));
%% orders_logical
r = orders([true false true; false false true]);
%% orders_uint8
r = orders(uint8([200 3 100; 90 3 255]));
%% orders_nan
r = orders([1 NaN 3; NaN NaN -Inf]);
%% orders_no_rows
r = orders(zeros(0, 3));
%% orders_char
r = orders(['hey'; 'you']);
%% middles
function r = middles(x)
r = {median(x), median(x, 2), mode(x), range(x)};
%% middles_scalar
r = middles(-2.5);
%% middles_row
r = middles([3 -1 2.5 3 0]);
%% middles_column
r = middles([2; 7; 2; -4]);
%% middles_matrix
r = middles([4 1 4; -2 0.5 9; 4 7 1]);
%% middles_three_dimensions
r = middles(reshape([5 3 8 1 9 2 2 7], 2, 2, 2));
%% middles_logical
r = middles([true false true; false false true]);
%% middles_nan
r = middles([1 NaN 3; NaN NaN -Inf]);
%% middles_single
r = middles(single([1.5 2; 7 -3]));
%% moves
function r = moves(x)
r = {repmat(x, 1, 2), reshape(x, [], 1), permute(x, [3 1 2]), flip(x), rot90(x), circshift(x, [1 -1])};
%% moves_row
r = moves([3 -1 2.5 3 0]);
%% moves_column
r = moves([2; 7; 2; -4]);
%% moves_matrix
r = moves([4 1 4; -2 0.5 9; 4 7 1]);
%% moves_three_dimensions
r = moves(reshape([5 3 8 1 9 2 2 7], 2, 2, 2));
%% moves_no_rows
r = moves(zeros(0, 3));
%% moves_char
r = moves(['hey'; 'you']);
%% roundings
function r = roundings(x)
r = {round(x), floor(x), ceil(x), fix(x), abs(x), sign(x), mod(x, 2), rem(x, 2), mod(x, 0), int8(x)};
%% roundings_scalar
r = roundings(-2.5);
%% roundings_row
r = roundings([3 -1 2.5 3 0]);
%% roundings_uint8
r = roundings(uint8([200 3 100; 90 3 255]));
%% roundings_nan
r = roundings([1 NaN 3; NaN NaN -Inf]);
%% roundings_single
r = roundings(single([1.5 2; 7 -3]));
%% analytic
function r = analytic(x)
r = {sqrt(x), log(x + 5), exp(x), asin(x), acos(x), acosh(x), tanh(x), angle(x)};
%% analytic_scalar
r = analytic(-2.5);
%% analytic_row
r = analytic([3 -1 2.5 3 0]);
%% analytic_single
r = analytic(single([1.5 2; 7 -3]));
%% analytic_complex
r = analytic([1+2i -3; 0.5i 2-1i]);
