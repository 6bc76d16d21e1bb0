% needs: statistics
% tolerance: 1e-4
%% three_classes
x = 2*sin((1:30)'.^2*[0.7 1.1]) + kron((1:3)',ones(10,1))*[1.6 0.9];
y = kron([5;2;7],ones(10,1));
m = svmtrain(y, x, '-c 2 -w2 3 -e 1e-7 -q');
rho = m.rho; coefficients = m.sv_coef; vectors = full(m.SVs); rows = m.sv_indices;
x(:, end) = x(:, end) + 0.1;
[found, scores, values] = svmpredict(y, x, m);
scores = scores(1:2); clear m
%% positive_first
x = 2*sin((1:30)'.^2*[0.7 1.1]) + kron((1:3)',ones(10,1))*[1.6 0.9];
y = [-ones(15,1); ones(15,1)];
m = svmtrain(y, x, '-t 1 -d 2 -r 1 -g 0.1 -e 1e-7 -q');
rho = m.rho; coefficients = m.sv_coef; vectors = full(m.SVs); rows = m.sv_indices;
x(:, end) = x(:, end) + 0.1;
[found, scores, values] = svmpredict(y, x, m);
scores = scores(1:2); clear m
%% nu
x = 2*sin((1:30)'.^2*[0.7 1.1]) + kron((1:3)',ones(10,1))*[1.6 0.9];
y = [3*ones(15,1); ones(15,1)];
m = svmtrain(y, x, '-s 1 -n 0.6 -e 1e-7 -q');
rho = m.rho; coefficients = m.sv_coef; vectors = full(m.SVs); rows = m.sv_indices;
x(:, end) = x(:, end) + 0.1;
[found, scores, values] = svmpredict(y, x, m);
scores = scores(1:2); clear m
%% one_class
x = 2*sin((1:30)'.^2*[0.7 1.1]) + kron((1:3)',ones(10,1))*[1.6 0.9];
y = ones(30,1);
m = svmtrain(y, x, '-s 2 -n 0.3 -e 1e-7 -q');
rho = m.rho; coefficients = m.sv_coef; vectors = full(m.SVs); rows = m.sv_indices;
x(:, end) = x(:, end) + 0.1;
[found, scores, values] = svmpredict(y, x, m);
scores = scores(1:2); clear m
%% regression
x = 2*sin((1:30)'.^2*[0.7 1.1]) + kron((1:3)',ones(10,1))*[1.6 0.9];
y = sin(1:30)';
m = svmtrain(y, x, '-s 3 -p 0.2 -e 1e-7 -q');
rho = m.rho; coefficients = m.sv_coef; vectors = full(m.SVs); rows = m.sv_indices;
x(:, end) = x(:, end) + 0.1;
[found, scores, values] = svmpredict(y, x, m);
scores = scores(1:2); clear m
%% precomputed
x = 2*sin((1:30)'.^2*[0.7 1.1]) + kron((1:3)',ones(10,1))*[1.6 0.9];
y = [ones(15,1); 2*ones(15,1)]; x = [(1:30)' exp(-(x(:,1) - x(:,1)').^2)];
m = svmtrain(y, x, '-t 4 -e 1e-7 -q');
rho = m.rho; coefficients = m.sv_coef; vectors = full(m.SVs); rows = m.sv_indices;
x(:, end) = x(:, end) + 0.1;
[found, scores, values] = svmpredict(y, x, m);
scores = scores(1:2); clear m
