// A worker, whose timer goes on while its tab is hidden, as the page's own timers and frames do not.
setInterval(() => postMessage(undefined), 16);
