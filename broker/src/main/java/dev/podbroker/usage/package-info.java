/** Hours and cost: how they are counted, kept and reported, and the budgets that rest on them. */
@NullMarked
package dev.podbroker.usage;

import org.jspecify.annotations.NullMarked;
