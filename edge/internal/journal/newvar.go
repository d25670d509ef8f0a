package journal

// NewVar returns a Var that starts with a value which was read from the database.
func NewVar[T any](committed T) *Var[T] {
	v := new(Var[T])
	v.committed.Store(&committed)
	return v
}
