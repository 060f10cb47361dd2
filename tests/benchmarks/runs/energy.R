# The power of the energy test (Szekely and Rizzo, 2004) at a significance level of 0.05, on the
# benchmarks of vectors_benchmark.cc. 99 permutations cannot reach 1e-6.
suppressMessages(library(energy))

draw_blob <- function(n, is_follow_up) {
  mode <- sample(0:8, n, replace = TRUE)
  covariance <- c(-0.02 - 0.002 * 0:3, 0, 0.02 + 0.002 * 0:3)[mode + 1]
  correlation <- is_follow_up * covariance / 0.03
  x <- rnorm(n)
  y <- correlation * x + sqrt(1 - correlation^2) * rnorm(n)
  cbind(mode %/% 3, mode %% 3) + sqrt(0.03) * cbind(x, y)
}

draw_mixture <- function(n, is_follow_up) {
  mode <- sample(0:3, n, replace = TRUE)
  deviation <- ifelse(is_follow_up & mode == 0, 1.3, 1)
  40 * cbind(mode %/% 2, mode %% 2) - 20 + deviation * matrix(rnorm(2 * n), n)
}

draw_hdgm <- function(n, is_follow_up) {
  mode <- sample(0:1, n, replace = TRUE)
  correlation <- is_follow_up * (0.5 - mode)
  x <- matrix(rnorm(10 * n), n)
  x[, 2] <- correlation * x[, 1] + sqrt(1 - correlation^2) * x[, 2]
  x + 0.5 * mode
}

print_power <- function(name, draw, n, trial_count) {
  p_values <- replicate(trial_count,
                        eqdist.etest(rbind(draw(n, FALSE), draw(n, TRUE)), c(n, n), R = 99)$p.value)
  cat(sprintf("energy, %s, %d runs a side: %d of %d rejected\n", name, n, sum(p_values <= 0.05),
              trial_count))
}

print_power("Blob", draw_blob, 675, 40)
print_power("Mixture", draw_mixture, 2500, 10)
print_power("HDGM", draw_hdgm, 2500, 10)
