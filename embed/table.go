package embed

import (
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"math"
)

// A table is a static Model2Vec model: a text's vector is the sum of a row for
// each of its tokens.
type table struct {
	rows tensor
	// weights scales each token, and mapping gives its row. Either may be absent.
	weights, mapping tensor
	unknown          int64
}

func newTable(data []byte, words *tokenizer) (*table, error) {
	t := &table{unknown: words.unknown}
	err := readTensors(data, map[string]*tensor{"embeddings": &t.rows, "weights": &t.weights, "mapping": &t.mapping})
	if err != nil {
		return nil, fmt.Errorf("%s: %w", tableFile, err)
	}
	if len(t.rows.Shape) != 2 {
		return nil, fmt.Errorf("%s has no matrix named embeddings", tableFile)
	}
	// Checked once, so that encode need not.
	for _, id := range words.vocabulary {
		if token := int(id); id < 0 || !t.weights.covers(token) || !t.mapping.covers(token) || t.row(token) < 0 || t.row(token) >= t.rows.Shape[0] {
			return nil, fmt.Errorf("%s has no row for token %d", tableFile, id)
		}
	}
	return t, nil
}

func (t *table) row(token int) int {
	if t.mapping.at == nil {
		return token
	}
	return int(t.mapping.at(token))
}

func (t *table) encode(tokens []int64) ([]float32, error) {
	vector := make([]float32, t.rows.Shape[1])
	for _, token := range tokens {
		if token == t.unknown {
			continue
		}
		start, weight := t.row(int(token))*len(vector), 1.0
		if t.weights.at != nil {
			weight = t.weights.at(int(token))
		}
		for i := range vector {
			vector[i] += float32(weight * t.rows.at(start+i))
		}
	}
	return vector, nil
}

func (*table) close() error { return nil }

// A tensor is one array of a safetensors file, which holds the length of a JSON
// header, the header, and then each array's little-endian numbers.
type tensor struct {
	Type    string `json:"dtype"`
	Shape   []int  `json:"shape"`
	Offsets [2]int `json:"data_offsets"`
	// at reads a number. It is nil if the file lacks the tensor.
	at func(i int) float64
}

func (t *tensor) covers(i int) bool { return t.at == nil || i < t.Shape[0] }

// readTensors fills in those of the wanted tensors that the file has.
func readTensors(data []byte, wanted map[string]*tensor) error {
	const lengthBytes = 8
	if len(data) < lengthBytes || binary.LittleEndian.Uint64(data) > uint64(len(data)-lengthBytes) {
		return errors.New("it is cut short, or not a safetensors file")
	}
	end := lengthBytes + int(binary.LittleEndian.Uint64(data))
	var header map[string]json.RawMessage
	if err := json.Unmarshal(data[lengthBytes:end], &header); err != nil {
		return err
	}
	for name, t := range wanted {
		if entry, ok := header[name]; ok {
			if err := json.Unmarshal(entry, t); err != nil {
				return err
			}
			if err := t.bind(data[end:]); err != nil {
				return err
			}
		}
	}
	return nil
}

func (t *tensor) bind(body []byte) error {
	start, end := t.Offsets[0], t.Offsets[1]
	if start < 0 || end <= start || end > len(body) || len(t.Shape) == 0 {
		return errors.New("a tensor is empty or lies outside the file")
	}
	data, order, size := body[start:end], binary.LittleEndian, 0
	switch t.Type {
	case "F64":
		size, t.at = 8, func(i int) float64 { return math.Float64frombits(order.Uint64(data[8*i:])) }
	case "F32":
		size, t.at = 4, func(i int) float64 { return float64(math.Float32frombits(order.Uint32(data[4*i:]))) }
	case "F16":
		size, t.at = 2, func(i int) float64 { return half(order.Uint16(data[2*i:])) }
	case "I64":
		size, t.at = 8, func(i int) float64 { return float64(int64(order.Uint64(data[8*i:]))) }
	case "I32":
		size, t.at = 4, func(i int) float64 { return float64(int32(order.Uint32(data[4*i:]))) }
	case "I8":
		size, t.at = 1, func(i int) float64 { return float64(int8(data[i])) }
	default:
		return fmt.Errorf("numbers of type %q are not supported", t.Type)
	}
	room := len(data) / size
	for _, length := range t.Shape {
		if length <= 0 || length > room {
			return errors.New("a tensor is smaller than its shape")
		}
		room /= length
	}
	return nil
}

// half reads a finite 16-bit float: as the top of a 32-bit one, it is off only by
// the difference of the two exponents' biases.
func half(bits uint16) float64 {
	return float64(math.Float32frombits(uint32(bits&0x8000)<<16|uint32(bits&0x7fff)<<13)) * 0x1p112
}
