"""Members are found by the types that the text states, and a use lands on the right kind of thing."""

import pytest

from tests.resolve.landing import check_landing

C = {
    "a typedef of a struct that comes later": ("depth", """
        --- well.c
        #include "well.h"
        int sound(well_t *w) { return w->depth; }
        --- well.h
        typedef struct well_s well_t;
        struct well_s { int depth; }; HERE
    """),
    "a variable that is named like its struct": ("depth", """
        --- well.c
        #include "well.h"
        int sound(struct well *well) { return well->depth; }
        --- well.h
        struct well { int depth; }; HERE
    """),
    "a chain through an array and a union": ("litres", """
        --- well.c
        #include "well.h"
        int draw(struct well *w) { return w->as.buckets[0].litres; }
        --- well.h
        typedef struct { int litres; } bucket; HERE
        struct well { union { int none; bucket buckets[2]; } as; };
    """),
    "a designated initializer": ("litres", """
        --- well.c
        #include "well.h"
        struct well wells[] = { { .bucket = { .litres = 9 } } };
        --- well.h
        struct bucket { int litres; }; HERE
        struct well { struct bucket bucket; };
    """),
    "a macro call between the type and the name": ("shout", """
        --- well.c
        #include "well.h"
        void echo(void) { shout("%d", 1); }
        --- well.h
        void formatted(1, 2) shout(const char *, ...); HERE
    """),
    "a field that a macro brings": ("depth", """
        --- well.c
        #include "well.h"
        int sound(struct well *w) { return w->depth; }
        --- well.h
        #define HOLE_FIELDS int depth;
        struct well {
          HOLE_FIELDS HERE
        };
    """),
    "a name that a macro call introduces": ("bucket_list", """
        --- well.c
        #include "well.h"
        int count(void) { return length(&bucket_list); }
        --- well.h
        #include <list.h>
        DECLARE_LIST(bucket_list, bucket); HERE
    """),
    "a name that a macro pastes together": ("WELL_DRY", """
        --- well.c
        #include "well.h"
        int state = WELL_DRY;
        --- well.h
        #define STATE(name) WELL_##name,
        enum { STATE(FULL) STATE(DRY) }; HERE
    """),
    "a field that the header declares, in a base class": ("Lift", """
        --- well.cc
        #include "well.h"
        void Well::Draw() { winch_->Lift(); }
        --- well.h
        struct Winch { void Lift(); }; HERE
        struct Hole { std::unique_ptr<Winch> winch_; };
        struct Well : Hole { void Draw(); };
    """),
    "a smart pointer's own member is not its content's": ("reset", """
        --- well.cc
        #include "well.h"
        void f(std::shared_ptr<Winch> winch) { winch.reset(); }
        --- well.h
        struct Winch { void reset(); };
    """),
    "a member, not the header of its name": ("rope", """
        --- well.cc
        #include "rope.h"
        #include "well.h"
        int f() { auto well = nearest(); return well.rope; }
        --- rope.h
        struct Rope;
        --- well.h
        struct Well { int rope; }; HERE
        const Well& nearest();
    """),
    "a template parameter is no class of that name": ("Lift", """
        --- well.cc
        #include "well.h"
        template <class Winch> void f(Winch winch) { winch.Lift(); }
        --- well.h
        struct Winch { void Lift(); };
    """),
    "a struct that a header only names may be the system's": ("timespec", """
        --- well.c
        #include "well.h"
        void wait(void) { struct timespec pause; }
        --- well.h
        struct timespec;
    """),
    "a function that a using declaration brings": ("drill", """
        --- well.cc
        #include "well.h"
        using deep::drill;
        void f() { drill(); }
        --- well.h
        namespace shallow { void drill(); }
        namespace deep { void drill(); } HERE
    """),
    "aliases that run in a circle": ("depth", """
        --- well.cc
        #include "well.h"
        int f(Hole hole) { return hole.depth; }
        --- well.h
        using Hole = Pit;
        using Pit = Hole;
    """),
}  # fmt: skip

GO = {
    "a type, not a method of its name": ("Stamp", """
        --- post/send.go
        var last *Stamp
        --- post/letter.go
        func (l *Letter) Stamp() {}
        --- post/value.go
        type Stamp struct{} HERE
    """),
    "the key of a literal inside a slice": ("Town", """
        --- post/send.go
        var round = []Address{{Town: "Ely"}}
        --- post/address.go
        type Address struct{ Town string } HERE
    """),
    "one of a call's results": ("Seal", """
        --- post/send.go
        func send() { _, letter := Write(); letter.Seal() }
        --- post/letter.go
        type Letter struct{}
        func Write() (pages int, l *Letter) { return }
        func (l *Letter) Seal() {} HERE
    """),
    "a type that is defined as another": ("Town", """
        --- post/send.go
        func town(a Sender) string { return a.Town }
        --- post/address.go
        type Sender Address
        type Address struct{ Town string } HERE
    """),
    "an embedded type, named like a field": ("Item", """
        --- post/send.go
        func inner(p Parcel) any { return p.Item }
        --- post/parcel.go
        type Item struct{}
        type Parcel struct {
            *Item HERE
        }
    """),
    "an embedded type's method, in a loop": ("Weigh", """
        --- post/send.go
        func send(bag map[string]*Parcel) { for _, p := range bag { p.Weigh() } }
        --- post/parcel.go
        type Parcel struct {
            *Item
            Fragile bool
        }
        --- post/item.go
        type Item struct{}
        func (i Item) Weigh() {} HERE
    """),
}  # fmt: skip

JAVA = {
    "a call, not a field of its name": ("rows", """
        --- Usher.java
        class Usher { void count(Balcony balcony) { balcony.rows(); } }
        --- Balcony.java
        class Balcony extends Tier { int rows; }
        --- Tier.java
        class Tier { int rows() { return 0; } } HERE
    """),
    "a chain of calls, by the overload that fits": ("fold", """
        --- Usher.java
        class Usher { void tidy(Hall hall) { hall.seat("A", 1).get(0).fold(); } }
        --- Hall.java
        class Hall {
          String seat(String row) { return row; }
          int seat(int row, int number) { return 0; }
          @Nullable public List<Seat> seat(String row, int number) { return null; }
        }
        --- Seat.java
        class Seat { void fold() {} } HERE
    """),
    "an inherited method, named by itself": ("dim", """
        --- Stage.java
        class Stage extends Room { void open(int dim) { dim(); } }
        --- Room.java
        class Room { void dim() {} } HERE
    """),
}  # fmt: skip

RUST = {
    "the key of a literal": ("frets", """
        --- src/shop.rs
        use crate::lute::Lute;
        fn make() -> Lute { Lute { frets: 8 } }
        --- src/lute.rs
        pub struct Lute { pub frets: u8 } HERE
    """),
    "a result that is opened, inside a macro call": ("tune", """
        --- src/shop.rs
        use crate::lute::Lute;
        fn check() { let lute = Lute::load().unwrap(); assert!(lute.tune()); }
        --- src/lute.rs
        pub struct Lute { tune: bool }
        impl Lute {
            pub fn load<'a>() -> Result<Self, &'a str> { todo!() }
            pub fn tune(&self) -> bool { true } HERE
        }
    """),
    "the bound of a type parameter": ("play", """
        --- src/shop.rs
        use crate::lute::Plucked;
        fn try_out<P>(thing: &P) where P: Send + Plucked { thing.play() }
        --- src/lute.rs
        pub trait Plucked { fn play(&self); } HERE
    """),
    "a name that a macro call introduces": ("Pitch", """
        --- src/shop.rs
        use crate::lute::Pitch;
        --- src/lute.rs
        // Pitch is in hertz.
        unit! { Name: Pitch; } HERE
    """),
}  # fmt: skip

SCRIPTS = {
    "a new object": ("light", """
        --- room.ts
        import { Lamp } from "./lamp";
        const lamp = new Lamp();
        lamp.light();
        --- lamp.ts
        export class Lamp { light() {} } HERE
    """),
    "a member of a type without a name": ("watts", """
        --- room.ts
        import { Lamp } from "./lamp";
        function power({ bulbs }: Lamp) { return bulbs.map((bulb) => bulb.watts); }
        --- lamp.ts
        export interface Lamp {
          bulbs?: {
            colour: string
            watts: number HERE
          }[]
        }
    """),
    "an alias that only adds to its argument": ("watts", """
        --- room.ts
        import { Bulb, Lit } from "./lamp";
        function power(bulb: Lit<Bulb>) { return bulb.watts; }
        --- lamp.ts
        export type Lit<B extends object> = B & { on: true };
        export type Bulb = Readonly<{ watts: number }>; HERE
    """),
    "a key of an exported object": ("watts", """
        --- room.js
        import defaults from "./lamp";
        console.log(defaults.bulb.watts);
        --- lamp.js
        export default {
          watts: 0,
          bulb: { watts: 40 }, HERE
        };
    """),
    "a chain of annotations": ("glow", """
        --- room.py
        from lamp import Lamp
        def enter(lamp: "Lamp | None"):
            lamp.bulb.glow()
        --- lamp.py
        class Bulb:
            def glow(self): ... HERE
        class Lamp:
            bulb: Optional[Bulb]
    """),
    "a constructor's result, and a field that is set from a parameter": ("glow", """
        --- room.py
        from lamp import Lamp
        def enter():
            lamp = Lamp()
            lamp.bulb.glow()
        --- lamp.py
        class Bulb:
            def glow(self): ... HERE
        class Lamp:
            def __init__(self, bulb: Bulb):
                self.bulb = bulb
    """),
    "the call of an object is not that object": ("glow", """
        --- room.py
        from lamp import bulb
        bulb().glow()
        --- lamp.py
        class Bulb:
            def glow(self): ...
        bulb = Bulb()
    """),
    "classes and values that run in a circle": ("glow", """
        --- room.py
        from lamp import first
        first.glow()
        --- lamp.py
        class Bulb(Lamp): ...
        class Lamp(Bulb): ...
        first = second
        second = first or Lamp()
    """),
}  # fmt: skip
CASES = C | GO | JAVA | RUST | SCRIPTS


@pytest.mark.parametrize("case", CASES)
def test_landing(make, case):
    check_landing(make, *CASES[case])


def test_a_long_record_is_still_a_type_argument(make):
    fields = "".join(f"  setting{number}: string;\n" for number in range(300))
    room = 'import { Bulb } from "./lamp";\nfunction power(bulb: Bulb) { return bulb.watts; }\n'
    lamp = f"export type Bulb = Readonly<{{\n{fields}  watts: number; HERE\n}}>;\n"
    check_landing(make, "watts", f"--- room.ts\n{room}--- lamp.ts\n{lamp}")
