package tree

// Scanner reads many files through one buffer. It is for one goroutine.
type Scanner struct {
	tree *Tree
	buf  []byte
}

// Scanner returns a new Scanner.
func (t *Tree) Scanner() *Scanner { return &Scanner{tree: t} }

// Read returns the undecoded bytes of a file that [Tree.Walk] listed, valid
// until the next call. Of a binary file it may return only the start.
func (s *Scanner) Read(file File) ([]byte, error) {
	var ok bool
	if s.buf, ok = readInto(s.buf, s.tree.top, file.Path); ok {
		return s.buf, nil
	}
	return s.tree.ReadRaw(file.Path)
}
