package cli

import "testing"

func TestByteSize(t *testing.T) {
	const refused = ""
	for value, want := range map[string]string{
		"0": "0B", "1023": "1023B", "2k": "2KiB", "500MB": "500MiB", " 1.5 GiB ": "1.5GiB", "2048T": "2048TiB",
		"": refused, "GB": refused, "-1": refused, "5 parsecs": refused, "NaN": refused, "1e30G": refused,
	} {
		var size byteSize
		if err := size.Set(value); (err != nil) != (want == refused) || err == nil && size.String() != want {
			t.Errorf("%q is %s, %v", value, size, err)
		}
	}
}
