// The person's skeleton, parts and sizes: the usual ones for a height, or an avatar's.
#ifndef RW_REPLICANT_PROPORTIONS_H
#define RW_REPLICANT_PROPORTIONS_H

#include "replicant/physique.h"

// From its definition and its avatar. These are its first shapes.
void rw_proportion_person(rw_physique *physique);

#endif
