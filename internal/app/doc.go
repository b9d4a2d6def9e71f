// Package app holds the work of each command: one function, in a file of the command's name,
// that takes options and returns a result. It knows neither flags nor HTTP, and prints nothing.
package app
