package store

import (
	"context"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"
)

type lockMode bool

const (
	shared    lockMode = false
	exclusive lockMode = true
)

// fileLock excludes goroutines and processes alike. The system releases it when
// its process dies, so no lock is ever stale.
type fileLock struct{ file *flock.Flock }

// acquire waits for the lock at path.
func acquire(ctx context.Context, path string, mode lockMode) (*fileLock, error) {
	const longestPause = 50 * time.Millisecond
	for pause := time.Millisecond; ; pause = min(2*pause, longestPause) {
		if lock, err := tryAcquire(path, mode); lock != nil || err != nil {
			return lock, err
		}
		select {
		case <-ctx.Done():
			return nil, ctx.Err()
		case <-time.After(pause):
		}
	}
}

// tryAcquire returns nil if the lock is held by someone else.
func tryAcquire(path string, mode lockMode) (*fileLock, error) {
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return nil, err
	}
	lock := &fileLock{flock.New(path)}
	try := lock.file.TryRLock
	if mode == exclusive {
		try = lock.file.TryLock
	}
	if got, err := try(); !got {
		return nil, err
	}
	// A lock on a file that its last holder removed excludes nobody.
	held, heldErr := lock.file.Stat()
	named, namedErr := os.Stat(path)
	if current := heldErr == nil && namedErr == nil && os.SameFile(held, named); !current {
		lock.release()
		return nil, nil
	}
	return lock, nil
}

func (l *fileLock) release() { _ = l.file.Close() } // closing the file releases it whatever else fails

// remove releases an exclusive lock and deletes its file, where the system lets
// an open file be deleted.
func (l *fileLock) remove() {
	_ = os.Remove(l.file.Path())
	l.release()
}
