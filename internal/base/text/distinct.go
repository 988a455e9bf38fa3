package text

import "slices"

// AppendDistinct adds the items that list does not hold yet, in their order. It
// suits short lists, such as warnings and names.
func AppendDistinct[T comparable](list []T, items ...T) []T {
	for _, item := range items {
		if !slices.Contains(list, item) {
			list = append(list, item)
		}
	}
	return list
}
