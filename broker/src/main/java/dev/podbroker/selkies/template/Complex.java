package dev.podbroker.selkies.template;

/** A complex number, which only a literal can make. */
record Complex(double real, double imaginary) {}
