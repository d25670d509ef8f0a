// Package rig runs Tillbox's real programs, and the things around them, on
// loopback: child processes, PostgreSQL, a receipt printer and a link that can
// be cut.
//
// It reports failure by returning errors and knows nothing of package testing,
// so that the benchmark and the demo can use it as the tests do.
package rig
