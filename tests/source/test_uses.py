from tests.source.reading import check_uses, source


def test_cpp_names_and_prose():
    check_uses(
        "cpp",
        """
        #include "a/«shape|IMPORT».h"  // «Shape|COMMENT» ends here.
        «Shape|NAME» s = a::b<int>::«make|NAME a.b»("«Shape|STRING»", ::«global|NAME», f().«size|MEMBER»);
        «class|KEYWORD» LIB_API Box : public «Base|NAME» {
          auto get() const -> «Shape|NAME»;
          void put(const «Shape|NAME»& «shape|LOCAL», std::vector<const «Item|NAME»>);
          int count() { return «shape|NAME» + decltype(s)::«rank|MEMBER»; }
        };
        #«define|KEYWORD» ONE 1
        #pragma «once|KEYWORD»
        #error No «Shape|STRING» here
        """,
    )


def test_cpp_locals():
    check_uses(
        "cu",
        """
        template <typename «T|LOCAL», int «N|LOCAL» = 2, class... «Rest|LOCAL»>
        __global__ void run(«T|LOCAL»* __restrict__ «data|LOCAL», int (*«limit|LOCAL»)(int)) {
          «early|NAME»();
          int «early|LOCAL» = «N|LOCAL», *«other|LOCAL»;
          auto [«key|LOCAL», value] = pair;
          for (const auto& «item|LOCAL» : «items|NAME») use(«item|LOCAL», «key|LOCAL»);
          use(«item|NAME», T::«width|MEMBER»);
          { Lock «guard|LOCAL»(«mutex|NAME»); }
          DISPATCH(type, [&, «copy|LOCAL» = 1](int «index|LOCAL») { use(«index|LOCAL», «guard|NAME», «data|LOCAL»); });
          DECLARE(int «odd|LOCAL»); use(«odd|LOCAL»);
        }
        void next() { use(«data|NAME»); }
        """,
    )


def test_cpp_members():
    check_uses(
        "cpp",
        """
        namespace n {
        struct Box { Shape shape_; Node* node_; void f(); };
        template <class T>
        void Box::f(const geo::Point& p, Node* q, std::vector<T> v, T t, std::shared_ptr<Graph> g, Iter it) {
          auto a = make();
          p.«x|MEMBER»; q->«next|MEMBER»; v.«size|MEMBER»(); this->«g|NAME n.Box»();
          shape_.«rank|MEMBER»(); this->node_->«next|MEMBER»;
          g->«nodes|MEMBER»(); g.«get|MEMBER»();
          t.«size|MEMBER»(); a.«size|MEMBER»(); p.x.«y|MEMBER»; v[0].«y|MEMBER»; it->«y|MEMBER»; unknown.«y|MEMBER»;
          a.template «cast|MEMBER»<int>(); Options{.«depth|MEMBER» = 1};
        }
        }
        """,
    )


def test_a_macro_body_is_code():
    check_uses(
        "h",
        """
        #define CHECK(«cond|LOCAL», ...) \\
          int «tries|LOCAL» = 0; \\
          if (!«cond|LOCAL» && «tries|LOCAL») \\
            ::lib::detail::«fail|NAME lib.detail»("«cond|STRING»", cond.«text|MEMBER», «Level|NAME»)
        int x = «cond|NAME»;
        """,
    )


def test_python():
    check_uses(
        "py",
        '''
        from «pkg|IMPORT».«tools|IMPORT» import «Tool|NAME»
        «class|KEYWORD» Box(«Base|NAME»):
            """A «Tool|COMMENT»."""
            tool: Tool
            def put(«self|KEYWORD», «item|LOCAL»: geo.Point, maybe: "«Tool|NAME» | None",
                    *«rest|LOCAL», plain=«DEFAULT|NAME»):
                print(«late|LOCAL», "«item|STRING»", f"{«item|LOCAL»}", «end|MEMBER»="")  # the end.
                «late|LOCAL», other = self.«size|NAME Box», self.tool.«name|MEMBER»
                item.«x|MEMBER», maybe.«name|MEMBER», plain.«x|MEMBER», item.x.«y|MEMBER», f().«y|MEMBER»
                os.path.«join|NAME os.path», self.unknown.«y|MEMBER», "".«join|MEMBER»
                global «counter|NAME»
                counter = [«n|LOCAL» for n in «counter|NAME»], «n|NAME», lambda «k|LOCAL»: «k|LOCAL»
                with open() as «file|LOCAL»: «file|LOCAL»
                try: pass
                except Error as «error|LOCAL»: «None|KEYWORD»
        for «index|LOCAL» in «item|NAME»:
            print(«index|LOCAL»)
        ''',
    )


def test_javascript():
    check_uses(
        "tsx",
        """
        import { «Grid|NAME» } from "./«grid|IMPORT»";
        class Box<«T|LOCAL»> {
          draw({ «width|LOCAL», «size|MEMBER»: «big|LOCAL» = «SIZE|NAME» }, pen: Pen, ...«rest|LOCAL») {
            for (const «row|LOCAL» of «rows|NAME») pen.«move|MEMBER»(«row|LOCAL», `«row|STRING» ${«big|LOCAL»}`);
            this.«paint|NAME Box»(...«rest|LOCAL», { «color|MEMBER»: 1 },
              width?.«px|MEMBER», React.«memo|NAME React»);
            «return|KEYWORD» <«Grid|NAME» «cols|MEMBER»={«x|LOCAL» => «x|LOCAL»} />; // «Grid|COMMENT»
          }
        }
        """,
    )


def test_rust():
    check_uses(
        "rs",
        """
        impl<«T|LOCAL»> Stack<T> {
            fn top(&self, «pen|LOCAL»: &mut draw::Pen, boxed: Box<Node>) -> «Item|NAME» {
                let («a|LOCAL», b) = util::«split|NAME util»(self.«items|NAME Stack», Self::«new|NAME Stack»());
                pen.«line|MEMBER»(0..«MAX|NAME», a.«len|MEMBER»(),
                    boxed.«next|MEMBER», |«x|LOCAL»| «x|LOCAL»);
                println!("«a|STRING»", «a|LOCAL», Vec::<u8>::«new|NAME Vec»());
                «match|KEYWORD» b { «Some|NAME»(«inner|LOCAL») => «inner|LOCAL», «None|NAME» => «inner|NAME» }
            }
        }
        """,
    )


def test_go():
    check_uses(
        "go",
        """
        package shop
        import "example/«money|IMPORT»"
        func («c|LOCAL» *Cart) Total(rate money.Rate) («sum|LOCAL» «Cents|NAME») {
            for _, «line|LOCAL» := «range|KEYWORD» c.«Lines|MEMBER» { «sum|LOCAL» += line.«Price|MEMBER» }
            return money.«Round|NAME money»(rate.«Value|MEMBER», «Order|NAME»{«ID|MEMBER»: «line|NAME»})
        }
        """,
    )


def test_java():
    check_uses(
        "java",
        """
        class Cart<«T|LOCAL»> {
          Payer payer;
          «T|LOCAL» total(List<Line> «lines|LOCAL») {
            var «sum|LOCAL» = Money.«zero|NAME Money»();
            for (Line line : lines) sum.«add|MEMBER»(line.«price|MEMBER», «x|LOCAL» -> «x|LOCAL»);
            lines.forEach(Money::«of|NAME Money»);
            payer.«pay|NAME payer»(this.«id|NAME Cart», «Tax|NAME».RATE);
          }
        }
        """,
    )


def test_shell():
    check_uses(
        "sh",
        """
        run() { local «step|LOCAL»=1; «build|NAME» «fast|MEMBER» "«step|STRING» $«step|LOCAL» ${«ROOT|NAME»}"; }
        # «run|COMMENT»
        «for|KEYWORD» «file|LOCAL» in *; do echo $«file|LOCAL»; done
        """,
    )


def test_uses_come_in_order_with_their_scope():
    read = source("cpp", "// é Shape\nnamespace n { Shapes x; void Box::f() { Shape s; } Shape g(); }")
    uses = list(read.uses("Shape"))
    assert [use.span.of(read.string) for use in uses] == ["Shape"] * 3
    assert [use.scope for use in uses] == [(), ("n", "Box", "f"), ("n",)]
