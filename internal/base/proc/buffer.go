package proc

import "sync"

// capped keeps output up to a bound, and calls overflow past it.
type capped struct {
	data     []byte
	room     int
	over     bool
	overflow func()
}

func (c *capped) Write(p []byte) (int, error) {
	if c.over || len(c.data)+len(p) > c.room {
		c.over = true
		c.overflow()
	} else {
		c.data = append(c.data, p...)
	}
	return len(p), nil
}

// tail keeps the end of a stream, where programs say why they failed.
type tail struct {
	mu   sync.Mutex
	data []byte
}

func (t *tail) Write(p []byte) (int, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.data = append(t.data, p...)
	if len(t.data) > 2*stderrBytes {
		t.data = append(t.data[:0], t.data[len(t.data)-stderrBytes:]...)
	}
	return len(p), nil
}

func (t *tail) String() string {
	t.mu.Lock()
	defer t.mu.Unlock()
	return string(t.data[max(0, len(t.data)-stderrBytes):])
}
