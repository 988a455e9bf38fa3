package sqlite

// Handle lets a public type carry a [DB] without showing it. The type embeds a
// Handle under an unexported alias, and [Of] takes the DB out again.
type Handle struct{ db *DB }

// Handle returns a handle on db.
func (db *DB) Handle() Handle { return Handle{db} }

func (h Handle) database() *DB { return h.db }

// Of returns the DB of a value that embeds a [Handle].
func Of(holder interface{ database() *DB }) *DB { return holder.database() }
