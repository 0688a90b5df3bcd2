// Grid-wide barriers and reductions with cooperative groups. Each function launches and waits.
#pragma once

namespace twin {

/// Passes `rounds` barriers. In each round one group adds 1 to `*baton`, which only the barrier orders.
void barriers(unsigned groups, unsigned size, unsigned rounds, unsigned* baton);

/// Sums one value of each thread, `rounds` times, through `partials`, which has room for two per group.
void reductions(unsigned groups, unsigned size, unsigned rounds, float* partials, float* results);

}  // namespace twin
