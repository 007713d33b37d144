/* Written by `vblank tune`: the functions that run from IWRAM, most valuable first. Commit it.
   A line that matches nothing does no harm, and deleting the file undoes the tuning. */

__tuned_stack = 0;

CLASS(tuned) {
}
