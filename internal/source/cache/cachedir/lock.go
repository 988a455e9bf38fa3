package cachedir

import (
	"context"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"
)

// Mode says whom a lock excludes.
type Mode bool

// The modes of a lock.
const (
	Shared    Mode = false
	Exclusive Mode = true
)

// Lock excludes goroutines and processes alike. The system releases it when
// its process dies, so no lock is ever stale.
type Lock struct{ file *flock.Flock }

// Acquire waits for the lock at path.
func Acquire(ctx context.Context, path string, mode Mode) (*Lock, error) {
	const longestPause = 50 * time.Millisecond
	for pause := time.Millisecond; ; pause = min(2*pause, longestPause) {
		if lock, err := TryAcquire(path, mode); lock != nil || err != nil {
			return lock, err
		}
		select {
		case <-ctx.Done():
			return nil, ctx.Err()
		case <-time.After(pause):
		}
	}
}

// TryAcquire returns nil if the lock is held by someone else.
func TryAcquire(path string, mode Mode) (*Lock, error) {
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return nil, err
	}
	lock := &Lock{flock.New(path)}
	try := lock.file.TryRLock
	if mode == Exclusive {
		try = lock.file.TryLock
	}
	if got, err := try(); !got {
		return nil, err
	}
	// A lock on a file that its last holder removed excludes nobody.
	held, heldErr := lock.file.Stat()
	named, namedErr := os.Stat(path)
	if current := heldErr == nil && namedErr == nil && os.SameFile(held, named); !current {
		lock.Release()
		return nil, nil
	}
	return lock, nil
}

// Release lets go of the lock. It may be called more than once.
func (l *Lock) Release() { _ = l.file.Close() } // closing the file releases it whatever else fails

// Remove releases an exclusive lock and deletes its file, where the system lets
// an open file be deleted.
func (l *Lock) Remove() {
	_ = os.Remove(l.file.Path())
	l.Release()
}
