package dep

import (
	"os"
	"sync"
)

// Watch tells whether files or folders have changed since they were added. The
// zero value is ready, and it is safe for concurrent use.
type Watch struct {
	mu   sync.Mutex
	seen map[string]os.FileInfo // nil for what was absent
}

// Add notes the state of each path, which need not exist. A folder changes when
// an entry is added to it, removed or renamed.
func (w *Watch) Add(paths ...string) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.seen == nil {
		w.seen = map[string]os.FileInfo{}
	}
	for _, name := range paths {
		if _, known := w.seen[name]; !known && name != "" {
			w.seen[name], _ = os.Stat(name)
		}
	}
}

// Changed reports whether any path has appeared, gone or changed.
func (w *Watch) Changed() bool {
	w.mu.Lock()
	defer w.mu.Unlock()
	for name, was := range w.seen {
		now, _ := os.Stat(name)
		if (was == nil) != (now == nil) {
			return true
		}
		if was != nil && (!os.SameFile(was, now) || was.Size() != now.Size() || !was.ModTime().Equal(now.ModTime())) {
			return true
		}
	}
	return false
}
