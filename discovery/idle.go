package discovery

import (
	"slices"
	"sync"

	"github.com/searchdocs/searchdocs"
	"github.com/searchdocs/searchdocs/internal/source/git/gitwire"
)

// maxIdleRemotes bounds the memory that is held between Resolve and Fetch.
const maxIdleRemotes = 2

// idleRemotes keeps the trees that Resolve has just fetched, since Fetch needs the
// same ones. Losing them costs one request.
type idleRemotes struct {
	mu      sync.Mutex
	remotes []idleRemote
}

type idleRemote struct {
	repository, commit string
	remote             *gitwire.Remote
}

// put takes over remote.
func (p *idleRemotes) put(m searchdocs.Metadata, remote *gitwire.Remote) {
	if !remote.Idle() {
		remote.Close()
		return
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	p.remotes = append(slices.Delete(p.remotes, 0, max(0, len(p.remotes)+1-maxIdleRemotes)), idleRemote{m.Repository, m.Commit, remote})
}

// take returns nil if no remote of that commit is kept.
func (p *idleRemotes) take(m searchdocs.Metadata) *gitwire.Remote {
	p.mu.Lock()
	defer p.mu.Unlock()
	for i, entry := range p.remotes {
		if entry.repository == m.Repository && entry.commit == m.Commit {
			p.remotes = slices.Delete(p.remotes, i, i+1)
			return entry.remote
		}
	}
	return nil
}

func (p *idleRemotes) clear() {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.remotes = nil
}
