/** Every key here is also fixed in each run's settings, so it needs a default or must be optional. */
export const reviewSettings = {};

/** Keys of each project in `config.yaml`. They are fixed in the settings of that project's runs, under `review`. */
export const projectReviewSettings = {};
