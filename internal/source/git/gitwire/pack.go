package gitwire

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"io"

	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/format/packfile"
	"github.com/go-git/go-git/v5/plumbing/protocol/packp/sideband"

	"github.com/searchdocs/searchdocs"
	"github.com/searchdocs/searchdocs/internal/base/limit"
)

// fetch asks for objects and adds them to r.objects.
func (r *Remote) fetch(ctx context.Context, request fetchRequest) error {
	if len(request.wants) == 0 {
		return nil
	}
	if err := r.connect(ctx); err != nil {
		return err
	}
	patience := cmp.Or(r.client.StallTimeout, defaultStallTimeout)
	return r.send(ctx, patience, request.encode(r.server), func(reply io.Reader) error {
		stream := io.Reader(bufio.NewReaderSize(reply, sideband.MaxPackedSize64k))
		if err := skipToPack(stream); err != nil {
			return err
		}
		if r.server.v2 || r.server.can("side-band-64k") {
			stream = sideband.NewDemuxer(sideband.Sideband64k, stream)
		}
		kept := &firstFailure{reader: stream}
		if err := readPack(ctx, kept, r.objects); err != nil {
			return cmp.Or(kept.err, err)
		}
		return nil
	})
}

// firstFailure keeps the cause of a failed read, which go-git flattens to text.
type firstFailure struct {
	reader io.Reader
	err    error
}

func (f *firstFailure) Read(p []byte) (int, error) {
	n, err := f.reader.Read(p)
	if f.err == nil && !errors.Is(err, io.EOF) {
		f.err = err
	}
	return n, err
}

// packReader resolves a pack's deltas in one pass. go-git's parser would hold
// the whole pack in memory, whatever sizes it declares.
type packReader struct {
	scanner  *packfile.Scanner
	into     *objects
	byOffset map[int64]hash
	unpacked int64
}

func readPack(ctx context.Context, pack io.Reader, into *objects) error {
	p := packReader{scanner: packfile.NewScanner(pack), into: into, byOffset: map[int64]hash{}}
	_, count, err := p.scanner.Header()
	if err != nil {
		return err
	}
	if count > limit.GitObjects {
		return limit.Exceeded(searchdocs.TypeGit, "the transfer", limit.GitObjects, "objects", narrowHint)
	}
	for range count {
		if err := cmp.Or(ctx.Err(), p.next()); err != nil {
			return err
		}
	}
	_, err = p.scanner.Checksum()
	return err
}

// next reads one object. One too large to be searched is dropped, and so are
// the deltas that build on it.
func (p *packReader) next() error {
	header, err := p.scanner.NextObjectHeader()
	if err != nil {
		return err
	}
	if keep, err := p.admit(uint64(header.Length)); !keep {
		return err
	}
	content := bytes.NewBuffer(make([]byte, 0, header.Length+bytes.MinRead))
	if _, _, err := p.scanner.NextObject(content); err != nil {
		return err
	}
	kind, data := header.Type, content.Bytes()
	if kind.IsDelta() {
		if kind, data, err = p.patch(header, data); kind == plumbing.InvalidObject {
			return err
		}
	}
	p.byOffset[header.Offset], err = p.into.put(kind, data)
	return err
}

// admit counts an object of the declared size, before it is inflated.
func (p *packReader) admit(size uint64) (bool, error) {
	if size > uint64(limit.RepositoryBytes-p.unpacked) {
		return false, tooLarge("the unpacked transfer")
	}
	p.unpacked += int64(size)
	if size > limit.FileBytes {
		p.into.dropped = true
	}
	return size <= limit.FileBytes, nil
}

// patch applies a delta. git sends a base before the deltas on it.
func (p *packReader) patch(header *packfile.ObjectHeader, delta []byte) (plumbing.ObjectType, []byte, error) {
	name := header.Reference
	if header.Type == plumbing.OFSDeltaObject {
		name = p.byOffset[header.OffsetReference]
	}
	if !p.into.has(name) && p.into.dropped {
		return plumbing.InvalidObject, nil, nil
	}
	_, skip := binary.Uvarint(delta)
	size, _ := binary.Uvarint(delta[max(skip, 0):])
	if keep, err := p.admit(size); !keep {
		return plumbing.InvalidObject, nil, err
	}
	kind, base, err := p.into.get(name)
	if err != nil {
		return plumbing.InvalidObject, nil, err
	}
	data, err := packfile.PatchDelta(base, delta)
	if err != nil {
		return plumbing.InvalidObject, nil, fmt.Errorf("damaged pack: %w", err)
	}
	return kind, data, nil
}
