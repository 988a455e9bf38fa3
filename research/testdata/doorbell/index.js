/** Sounds the bell, twice by default. */
export function ring(times = 2) {}

/** Silences the bell for an hour. */
export function mute(minutes = 60) {}
