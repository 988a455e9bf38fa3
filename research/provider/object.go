package provider

import (
	"encoding/json"
	"sync"
)

// object is a JSON object of which a few fields are changed, and the rest passed on untouched.
type object map[string]json.RawMessage

// field returns a field's value, or the zero T if it is absent or of another type.
func field[T any](o object, name string) (value T) {
	if json.Unmarshal(o[name], &value) != nil {
		var zero T
		return zero
	}
	return value
}

// set takes only values that JSON can hold.
func set[T any](o object, name string, value T) { o[name], _ = json.Marshal(value) }

// objects returns a field's list of objects, none of them nil.
func objects(o object, name string) (list []object) {
	for _, item := range field[[]object](o, name) {
		if item != nil {
			list = append(list, item)
		}
	}
	return list
}

// dropUnsetTemperature undoes the clients' sending 0 for "not set", which some
// models refuse and others work badly at.
func dropUnsetTemperature(body object) {
	if field[float64](body, "temperature") == 0 {
		delete(body, "temperature")
	}
}

// echoes keeps, by tool call, the reasoning that a provider wants back with that
// call, and for which llms.ToolCall has no room. It holds the latest two
// generations of entries, and nothing across processes.
type echoes struct {
	mu          sync.Mutex
	fresh, aged map[string]json.RawMessage
}

func (e *echoes) put(key string, value json.RawMessage) {
	const generation = 1024
	if len(value) == 0 || string(value) == "null" {
		return
	}
	e.mu.Lock()
	defer e.mu.Unlock()
	if e.fresh == nil || len(e.fresh) >= generation {
		e.fresh, e.aged = map[string]json.RawMessage{}, e.fresh
	}
	e.fresh[key] = value
}

func (e *echoes) get(key string) json.RawMessage {
	e.mu.Lock()
	defer e.mu.Unlock()
	if value, ok := e.fresh[key]; ok {
		return value
	}
	return e.aged[key]
}
