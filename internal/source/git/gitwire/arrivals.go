package gitwire

import "context"

type arrivalsKey struct{}

// WithArrivals has [Tree.Export] hand over each file that it receives, in the
// middle of the transfer, so that work on it can begin. arrived must be quick,
// and may keep content but not change it. Files of the same content come once.
func WithArrivals(ctx context.Context, arrived func(path string, content []byte)) context.Context {
	return context.WithValue(ctx, arrivalsKey{}, arrived)
}

// announce tells the context's listener of those of paths that arrive before stop is called.
func (t *Tree) announce(ctx context.Context, paths []string) (stop func()) {
	if arrived, ok := ctx.Value(arrivalsKey{}).(func(path string, content []byte)); ok {
		wanted := make(map[hash]string, len(paths))
		for _, path := range paths {
			wanted[t.blobs[path]] = path
		}
		t.remote.objects.arrived = func(name hash, data []byte) {
			if path, ok := wanted[name]; ok {
				arrived(path, data)
			}
		}
	}
	return func() { t.remote.objects.arrived = nil }
}
