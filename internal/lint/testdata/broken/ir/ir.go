package ir

var X = missing
