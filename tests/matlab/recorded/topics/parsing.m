%% precedence
a = 2; b = [1 2]; c = 3;
p = [2^-1^2, -a^c, -a^-c, 2^c^a, ~a == 0, c > a > 1, -a * c + 1, 1 - a - c, a \ c / a, ~0 + 1];
q = a .^ b'; r = 1:a+1; s = 1:3 == 2; t = 1 | 0 & 0; u = -b'; v = b' * b(1)';
%% dots_after_numbers
m = [1 2; 4 8];
a = 1./m; b = 2.^m; c = 2.*m; d = 2.\m; e = [1./m(2) 1.' 1. .5];
%% spaces_in_matrices
a = 5; b = [1 2];
p = [a -1, a - 1, a (2), a -  1]; q = [b' b']; r = {a {1} b (1)}; s = [b(2 -1) ~a a ~= 1];
t = [1 2 ... more
  3; 4 5 6 % a remark
  % and another

  7 8 9];
u = ['a' ' b' '%' '...' ''''];
%% semicolon_after_continuation
% prints
x = 1 ...
  ;
