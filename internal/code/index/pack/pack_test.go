package pack

import (
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"reflect"
	"slices"
	"testing"

	"github.com/searchdocs/searchdocs/internal/code/model"
)

// fill gives every field a value, so that one added to the facts and not to the codec is missed.
func fill(v reflect.Value, n *int) {
	*n++
	switch v.Kind() {
	case reflect.Struct:
		for i := range v.NumField() {
			fill(v.Field(i), n)
		}
	case reflect.Slice:
		v.Set(reflect.MakeSlice(v.Type(), 2, 2))
		fill(v.Index(0), n)
		fill(v.Index(1), n)
	case reflect.String:
		v.SetString(fmt.Sprint("é", *n%17))
	case reflect.Bool:
		v.SetBool(true)
	case reflect.Int, reflect.Int32:
		v.SetInt(int64(*n))
	default:
		v.SetUint(uint64(*n%200 + 1))
	}
}

func fullFacts() model.File {
	var facts model.File
	fill(reflect.ValueOf(&facts).Elem(), new(int))
	return facts
}

func TestEveryFactSurvives(t *testing.T) {
	want := fullFacts()
	got, err := Decode(Encode(want, Declarations), Declarations)
	if err != nil {
		t.Fatal(err)
	}
	if got.Refs, err = Decode(Encode(want.Refs, Refs), Refs); err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v, %v\nwant %+v", got, err, want)
	}
}

func TestDamageIsNoticed(t *testing.T) {
	blob := Encode(fullFacts(), Declarations)
	for i := range blob {
		flipped := slices.Clone(blob)
		flipped[i] ^= 4
		for _, damaged := range [][]byte{flipped, blob[:i]} {
			if _, err := Decode(damaged, Declarations); !errors.Is(err, ErrDamaged) {
				t.Fatalf("damage at byte %d: got %v", i, err)
			}
		}
	}
}

func FuzzDecode(f *testing.F) {
	blob := Encode(fullFacts(), Declarations)
	f.Add(blob[:len(blob)-checksumBytes])
	f.Fuzz(func(t *testing.T, data []byte) {
		facts, err := Decode(binary.LittleEndian.AppendUint32(slices.Clone(data), crc32.ChecksumIEEE(data)), Declarations)
		if err != nil {
			return
		}
		if again, err := Decode(Encode(facts, Declarations), Declarations); err != nil || !reflect.DeepEqual(again, facts) {
			t.Errorf("got %+v, %v; want %+v", again, err, facts)
		}
	})
}
