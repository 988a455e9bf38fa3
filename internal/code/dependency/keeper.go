package dependency

import (
	"slices"
	"sync"
	"time"
)

// idleTime is how long an unused opener keeps fetched packages from being evicted.
const idleTime = 5 * time.Minute

// Keeper keeps the opener of one source up to date. It is safe for concurrent use,
// and must be closed.
type Keeper struct {
	newSource NewSource

	mu      sync.Mutex
	current *Opener
	users   map[*Opener]int
	idle    *time.Timer
}

// NewKeeper returns a keeper that has read nothing yet.
func NewKeeper(newSource NewSource) *Keeper {
	return &Keeper{newSource: newSource, users: map[*Opener]int{}}
}

// Lease is one user's hold on the openers that it has been given.
type Lease struct {
	keeper  *Keeper
	setting Setting
	held    []*Opener // guarded by the keeper's lock
}

// Lease returns a lease that holds nothing yet. The caller must release it.
func (k *Keeper) Lease(setting Setting) *Lease { return &Lease{keeper: k, setting: setting} }

// Opener returns the last opener if it has the lease's setting and is not stale, and
// otherwise a new one. Its sources can be read until the lease is released.
func (l *Lease) Opener() *Opener {
	k := l.keeper
	k.mu.Lock()
	defer k.mu.Unlock()
	if k.current == nil || k.current.setting != l.setting || k.current.stale() {
		_ = k.retire() // nothing is written, so nothing can be lost
		k.current = newOpener(k.newSource, l.setting)
	}
	if !slices.Contains(l.held, k.current) {
		l.held = append(l.held, k.current)
		k.users[k.current]++
	}
	return k.current
}

// Release ends the lease.
func (l *Lease) Release() {
	l.keeper.mu.Lock()
	defer l.keeper.mu.Unlock()
	for _, o := range l.held {
		l.keeper.release(o)
	}
	l.held = nil
}

func (k *Keeper) release(o *Opener) {
	if k.users[o]--; k.users[o] > 0 {
		return
	}
	if delete(k.users, o); o != k.current {
		_ = o.Close()
	} else if o.holdsAny() {
		k.stopTimer()
		k.idle = time.AfterFunc(idleTime, func() {
			k.mu.Lock()
			defer k.mu.Unlock()
			if k.current == o && k.users[o] == 0 {
				_ = k.retire()
			}
		})
	}
}

func (k *Keeper) stopTimer() {
	if k.idle != nil {
		k.idle.Stop()
	}
}

// retire gives up the current opener, which is closed now or by its last user.
func (k *Keeper) retire() error {
	k.stopTimer()
	o := k.current
	if k.current = nil; o == nil || k.users[o] > 0 {
		return nil
	}
	return o.Close()
}

// Close closes the current opener, unless it is in use.
func (k *Keeper) Close() error {
	k.mu.Lock()
	defer k.mu.Unlock()
	return k.retire()
}
