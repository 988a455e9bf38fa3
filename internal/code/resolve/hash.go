package resolve

// hash is FNV-1a, which is the same in every process and allocates nothing.
type hash uint64

const (
	hashStart hash = 14695981039346656037
	hashPrime hash = 1099511628211
)

func hashOf(parts ...string) hash { return hashStart.text(parts...) }

func (h hash) text(parts ...string) hash {
	for _, part := range parts {
		for i := range len(part) {
			h = (h ^ hash(part[i])) * hashPrime
		}
		h = (h ^ 0xFF) * hashPrime // no UTF-8 text holds this byte
	}
	return h
}

func (h hash) number(n int) hash { return (h ^ hash(n)) * hashPrime }
