import { Exhibit } from "./Exhibit";

export function DensityLesson() {
  return (
    <>
      <h1>Dense regions, and Auto</h1>
      <p class="lede">
        Your eye does not look for centres. It sees a group wherever points crowd together, and a border
        wherever there is a gap. A method can do the same, and then a cluster may have any shape.
      </p>
      <Exhibit name="density">
        A point is <dfn>dense</dfn> if at least four others lie within reach of it. Dense points within reach
        of each other join up: there their discs touch. A cluster needs five dense points. The rest, in grey,
        are <dfn>noise</dfn>. <b>Move the slider.</b>
      </Exhibit>

      <h2>No one reach is right</h2>
      <p>
        Think of density as the height of a landscape, and of the reach as a falling sea level. With a short
        reach only the peaks are dry, as many small islands. As the water falls they grow and join, until all
        is one land. Stopping at one level is the method called <dfn>DBSCAN</dfn>. It needs no <var>k</var>,
        and it leaves strays out instead of forcing them into a cluster.
      </p>
      <p>
        Now try “Tight and loose”. By the time the loose group is whole, the two tight ones have joined. So{" "}
        <dfn>HDBSCAN</dfn> looks at every level, and keeps each island that lasts long, at whatever level it
        stands. A close relative, <dfn>density peaks</dfn>, lets each point climb to its peak, and keeps two
        peaks apart only if the <dfn>valley</dfn> between them is too deep to be chance.
      </p>

      <h2>How Auto chooses</h2>
      <p>
        No method is best for every table, and each has a score by which it always wins. So Auto runs several
        unlike ones, with many values of <var>k</var>, and lets three kinds of witness vote on every
        clustering.
      </p>
      <dl>
        <dt>Other methods</dt>
        <dd>Did they find the same clusters? Real groups turn up whichever way you look for them.</dd>
        <dt>Valleys</dt>
        <dd>
          Do its borders run through gaps, where there are few points? With two columns, as here, this vote
          decides. With many, valleys are hard to see, and it fades.
        </dd>
        <dt>Ovals</dt>
        <dd>Does it match the mixture of ovals that fits best? That sees groups which overlap.</dd>
      </dl>
      <p>
        A clustering loses votes if its sizes are uneven, unless the valleys decide. Auto takes the one most
        like all those that did well, by the simplest method that finds it.
      </p>
      <Exhibit name="auto">
        Auto’s choice, and two runners-up. Dark lines join near neighbours that a border parts: a border in a
        valley parts few or none. A runner-up with no lines has put two groups in one cluster.
      </Exhibit>
      <p>
        With “No groups”, every border runs through the crowd. Methods still agree on some splits more than on
        others, so Auto gives one, and says that it found no natural groups. Such segments can be useful, but
        they are not a discovery.
      </p>

      <h2>When to use density</h2>
      <div class="balance tiles">
        <section>
          <h3>Strengths</h3>
          <ul>
            <li>
              <b>Any shape.</b> Rings, curves and groups of very different sizes.
            </li>
            <li>
              <b>Finds its own number</b> of clusters.
            </li>
            <li>
              <b>Strays stay out,</b> and pull on nothing.
            </li>
          </ul>
        </section>
        <section>
          <h3>Limits</h3>
          <ul>
            <li>Groups that overlap have no valley between them, and come back as one.</li>
            <li>It takes many points to show a valley, and more with every column.</li>
            <li>A cluster has no centre that sums it up.</li>
          </ul>
        </section>
      </div>
    </>
  );
}
