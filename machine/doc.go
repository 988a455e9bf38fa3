// Package machine runs typed, resumable state machines on qmuntal/stateless.
//
// A [State] names the payload that it works on, an [Edge] joins two states, and
// a step is a plain function from a state's payload to an [Outcome]. Only an
// edge that leaves the state can make that outcome, and only from the next
// state's payload, so a wrong payload does not compile.
//
// stateless decides every transition. The working states are substates of
// Running, which alone leads to [Failed] and [Cancelled]; resuming from those
// restarts the last working state.
//
// A [Run] drives a [Definition] in this process. It needs just two operations,
// so that another engine can drive the same definition: [Definition.Execute]
// runs one step on a [Checkpoint], and [Definition.Next] gives the following
// checkpoint with no I/O and no clock. A step may run again after a crash, and
// so must be safe to repeat.
//
// A payload must survive JSON. Within a process it is handed to the next step as
// it is, so a field that JSON leaves out is lost only when the run is resumed.
//
// The package needs no cgo.
package machine
