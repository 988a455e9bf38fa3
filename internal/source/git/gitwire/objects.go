package gitwire

import (
	"fmt"
	"os"

	"github.com/go-git/go-git/v5/plumbing"
)

// memoryBytes is how much a remote keeps in memory before it uses a file.
const memoryBytes = 32 << 20

type hash = plumbing.Hash

// objects holds what was fetched, by the hash of its content.
type objects struct {
	byHash   map[hash]object
	inMemory int64
	spill    *os.File
	spilled  int64
	// dropped says that an object was left out for its size.
	dropped bool
	// arrived, if set, is told of each new object.
	arrived func(name hash, data []byte)
}

type object struct {
	kind         plumbing.ObjectType
	data         []byte // nil if in the spill file
	offset, size int64
}

func newObjects() *objects { return &objects{byHash: map[hash]object{}} }

func (o *objects) has(name hash) bool {
	_, ok := o.byHash[name]
	return ok
}

func (o *objects) put(kind plumbing.ObjectType, data []byte) (hash, error) {
	name, size := plumbing.ComputeHash(kind, data), int64(len(data))
	if o.has(name) {
		return name, nil
	}
	if o.arrived != nil {
		o.arrived(name, data)
	}
	if size == 0 || o.inMemory+int64(cap(data)) <= memoryBytes {
		o.inMemory += int64(cap(data))
		o.byHash[name] = object{kind: kind, data: data, size: size}
		return name, nil
	}
	if o.spill == nil {
		file, err := os.CreateTemp("", "search-docs-objects-")
		if err != nil {
			return name, err
		}
		_ = os.Remove(file.Name()) // so that a kill leaves nothing; Windows refuses until close
		o.spill = file
	}
	if _, err := o.spill.WriteAt(data, o.spilled); err != nil {
		return name, err
	}
	o.byHash[name] = object{kind: kind, offset: o.spilled, size: size}
	o.spilled += size
	return name, nil
}

func (o *objects) get(name hash) (plumbing.ObjectType, []byte, error) {
	found, ok := o.byHash[name]
	if !ok {
		return plumbing.InvalidObject, nil, fmt.Errorf("the server did not send object %s", name)
	}
	if found.data != nil || found.size == 0 {
		return found.kind, found.data, nil
	}
	data := make([]byte, found.size)
	_, err := o.spill.ReadAt(data, found.offset)
	return found.kind, data, err
}

func (o *objects) close() error {
	if o.spill == nil {
		return nil
	}
	defer os.Remove(o.spill.Name())
	return o.spill.Close()
}
