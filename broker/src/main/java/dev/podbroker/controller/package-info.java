/** The one writer of instances and statuses: a pure plan, and the loop that carries it out. */
@NullMarked
package dev.podbroker.controller;

import org.jspecify.annotations.NullMarked;
